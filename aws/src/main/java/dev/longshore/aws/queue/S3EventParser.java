package dev.longshore.aws.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.aws.s3.S3Objects;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.store.Location;
import java.net.URLDecoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Parses a message body: S3 event records or an EventBridge event, optionally in an SNS envelope.
 */
final class S3EventParser {
  private static final ObjectMapper JSON = new ObjectMapper();

  private S3EventParser() {}

  /**
   * Returns the events in {@code body}, or empty if it is not an S3 event.
   *
   * @param sentAt the fallback for a missing event time
   */
  static Optional<List<FileEvent>> parse(String body, long sentAt) {
    try {
      JsonNode message = JSON.readTree(body);
      if (getText(message, "/Type").equals("Notification")) {
        message = JSON.readTree(getText(message, "/Message"));
      }
      if (getText(message, "/Event").equals("s3:TestEvent")) {
        return Optional.of(List.of());
      }
      return Optional.of(parseEvents(message, sentAt)).filter(events -> !events.isEmpty());
    } catch (JsonProcessingException invalidJson) {
      return Optional.empty();
    }
  }

  private static List<FileEvent> parseEvents(JsonNode message, long sentAt) {
    Stream<FileEvent> events =
        getText(message, "/source").equals("aws.s3")
            ? Stream.of(fromEventBridge(message, sentAt))
            : StreamSupport.stream(message.path("Records").spliterator(), false)
                .map(record -> fromRecord(record, sentAt));
    return events
        .filter(
            event -> !event.location().authority().isEmpty() && !event.location().key().isEmpty())
        .toList();
  }

  private static FileEvent fromRecord(JsonNode record, long sentAt) {
    String key = getText(record, "/s3/object/key");
    Location file = toLocation(getText(record, "/s3/bucket/name"), decodeKey(key).orElse(key));
    // MinIO prefixes the event name with "s3:".
    if (!getText(record, "/eventName").contains("ObjectCreated:")) {
      return new FileEvent.Other(file);
    }
    long time = parseTime(getText(record, "/eventTime"), sentAt);
    return toCreationEvent(
        file, record.at("/s3/object/size"), getText(record, "/s3/object/eTag"), time);
  }

  private static FileEvent fromEventBridge(JsonNode event, long sentAt) {
    Location file =
        toLocation(getText(event, "/detail/bucket/name"), getText(event, "/detail/object/key"));
    if (!getText(event, "/detail-type").equals("Object Created")) {
      return new FileEvent.Other(file);
    }
    // AWS does not document whether these keys are URL-encoded, so both forms are looked up.
    Optional<String> decodedKey = decodeKey(file.key()).filter(key -> !key.equals(file.key()));
    if (decodedKey.isPresent() && !S3Objects.isDirectoryMarker(decodedKey.get())) {
      return new FileEvent.LookupRequired(file, List.of(decodedKey.get()));
    }
    long time = parseTime(getText(event, "/time"), sentAt);
    return toCreationEvent(
        file, event.at("/detail/object/size"), getText(event, "/detail/object/etag"), time);
  }

  private static FileEvent toCreationEvent(Location file, JsonNode size, String etag, long time) {
    if (S3Objects.isDirectoryMarker(file.key())) {
      return new FileEvent.Other(file);
    }
    String tag = S3Objects.toVersionTag(etag);
    boolean hasSize = size.isIntegralNumber() && size.canConvertToLong() && size.asLong() >= 0;
    return hasSize && !tag.isEmpty()
        ? new FileEvent.Created(file, size.asLong(), time, tag)
        : new FileEvent.LookupRequired(file, List.of());
  }

  private static Location toLocation(String bucket, String key) {
    return new Location("s3", bucket, key);
  }

  private static Optional<String> decodeKey(String key) {
    try {
      return Optional.of(URLDecoder.decode(key, UTF_8));
    } catch (IllegalArgumentException notEncoded) {
      return Optional.empty();
    }
  }

  private static long parseTime(String text, long sentAt) {
    try {
      return Instant.parse(text).toEpochMilli();
    } catch (DateTimeException | ArithmeticException unreadable) {
      return sentAt;
    }
  }

  private static String getText(JsonNode node, String pointer) {
    return Objects.requireNonNullElse(node.at(pointer).textValue(), "");
  }
}
