package dev.longshore.gcp.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.core.testing.LoopbackHttpServer;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A bucket's objects and notification configurations. */
public final class FakeBucket {
  private static final AtomicLong GENERATIONS = new AtomicLong(1_700_000_000_000_000L);
  private static final int MAX_NOTIFICATIONS_PER_EVENT = 10;

  record StoredObject(
      String name, byte[] content, long generation, Instant created, String encoding) {}

  private final String name;
  private final FakePubSub pubsub;
  private final NavigableMap<String, StoredObject> live = new TreeMap<>(Keys.BYTE_ORDER);
  private final Map<Long, StoredObject> noncurrent = new HashMap<>();
  private final List<JsonNode> notifications = new CopyOnWriteArrayList<>();
  private final AtomicInteger remainingTruncations = new AtomicInteger();
  private final Map<Long, Instant> updateTimeByGeneration = new HashMap<>();
  private volatile String projectNumber = FakeGoogleCloud.PROJECT_NUMBER;
  private boolean versioned;

  FakeBucket(String name, FakePubSub pubsub) {
    this.name = name;
    this.pubsub = pubsub;
  }

  public String getName() {
    return name;
  }

  public Location toLocation(String key) {
    return new Location("gs", name, key);
  }

  public synchronized FakeBucket enableVersioning() {
    versioned = true;
    return this;
  }

  public void putObject(String key, String content) {
    putObject(key, content.getBytes(UTF_8), "");
  }

  public synchronized void putObject(String key, byte[] content, String contentEncoding) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    StoredObject object =
        new StoredObject(key, content, GENERATIONS.incrementAndGet(), now, contentEncoding);
    archiveOrDelete(live.put(key, object));
    publishEvent("OBJECT_FINALIZE", object);
  }

  /** Advances {@code updated} without a new generation, as a storage class change does. */
  public synchronized void updateMetadata(String key) {
    StoredObject object = live.get(key);
    updateTimeByGeneration.put(object.generation(), object.created().plusSeconds(60));
  }

  public void setProjectNumber(String number) {
    projectNumber = number;
  }

  String getProjectNumber() {
    return projectNumber;
  }

  public synchronized void deleteObject(String key) {
    archiveOrDelete(live.remove(key));
  }

  public synchronized List<String> listKeys() {
    return List.copyOf(live.keySet());
  }

  /** Returns the mutable list of notification configurations. */
  public List<JsonNode> getNotifications() {
    return notifications;
  }

  /** Adds a configuration for all events, without payloads if the format is {@code NONE}. */
  public void addNotification(String topic, String prefix, String format) {
    insertNotification(
        LoopbackHttpServer.JSON.valueToTree(
            Map.of(
                "topic", "//pubsub.googleapis.com/" + topic,
                "object_name_prefix", prefix,
                "payload_format", format)));
  }

  /** Closes the connection halfway through each of the next {@code count} downloads. */
  public void truncateDownloads(int count) {
    remainingTruncations.set(count);
  }

  boolean shouldTruncate() {
    return remainingTruncations.getAndUpdate(remaining -> Math.max(0, remaining - 1)) > 0;
  }

  NavigableMap<String, StoredObject> getLiveObjects() {
    return live;
  }

  Map<Long, StoredObject> getNoncurrentObjects() {
    return noncurrent;
  }

  synchronized JsonNode insertNotification(ObjectNode configuration) {
    FakeApiException.checkCondition(
        notifications.size() < MAX_NOTIFICATIONS_PER_EVENT,
        400,
        "Too many overlapping notifications.");
    notifications.add(configuration.put("id", Long.toString(GENERATIONS.incrementAndGet())));
    return configuration;
  }

  ObjectNode toResource(StoredObject object) {
    CRC32C checksum = new CRC32C();
    checksum.update(object.content());
    byte[] checksumBytes = ByteBuffer.allocate(4).putInt((int) checksum.getValue()).array();
    return LoopbackHttpServer.JSON
        .createObjectNode()
        .put("bucket", name)
        .put("name", object.name())
        .put("size", Integer.toString(object.content().length))
        .put("generation", Long.toString(object.generation()))
        .put("metageneration", "1")
        .put("contentType", "application/octet-stream")
        .put("etag", "E" + object.generation())
        .put("crc32c", Base64.getEncoder().encodeToString(checksumBytes))
        .put("timeCreated", object.created().toString())
        .put(
            "updated",
            updateTimeByGeneration.getOrDefault(object.generation(), object.created()).toString());
  }

  private void archiveOrDelete(@Nullable StoredObject old) {
    if (old != null) {
      if (versioned) {
        noncurrent.put(old.generation(), old);
      }
      publishEvent(versioned ? "OBJECT_ARCHIVE" : "OBJECT_DELETE", old);
    }
  }

  private void publishEvent(String type, StoredObject object) {
    for (JsonNode configuration : notifications) {
      JsonNode types = configuration.path("event_types");
      if (object.name().startsWith(configuration.path("object_name_prefix").asText())
          && (types.isEmpty() || types.toString().contains(type))) {
        String format = configuration.path("payload_format").asText();
        String payload = format.equals("NONE") ? "" : toResource(object).toString();
        pubsub.publishMessage(
            FakeCloudStorage.getTopic(configuration),
            Map.of(
                "eventType",
                type,
                "bucketId",
                name,
                "objectId",
                object.name(),
                "objectGeneration",
                Long.toString(object.generation()),
                "eventTime",
                Instant.now().toString(),
                "payloadFormat",
                format),
            Base64.getEncoder().encodeToString(payload.getBytes(UTF_8)));
      }
    }
  }
}
