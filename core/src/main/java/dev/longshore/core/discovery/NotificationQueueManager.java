package dev.longshore.core.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.Clock;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.ledger.ListingState;
import dev.longshore.core.ledger.QueueState;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A stream's queue: one that the user configured, or one that is created and repaired here. */
final class NotificationQueueManager {
  private static final Logger LOG = LoggerFactory.getLogger(NotificationQueueManager.class);

  private final Location base;
  private final QueueState queueState;
  private final ListingState listingState;
  private final Clock clock;
  private final Provisioner provisioner;
  private final FileStoreFactory stores;
  private final Location recordDirectory;

  NotificationQueueManager(
      Location base,
      Provisioner provisioner,
      QueueState queueState,
      ListingState listingState,
      FileStoreFactory stores,
      Location recordDirectory,
      Clock clock) {
    this.base = base;
    this.queueState = queueState;
    this.listingState = listingState;
    this.clock = clock;
    this.provisioner = provisioner;
    this.stores = stores;
    this.recordDirectory = recordDirectory;
  }

  boolean isManaged() {
    return provisioner.getConfiguredQueue().isEmpty();
  }

  /** Checks or repairs the route from the store to the queue, and returns the queue. */
  String ensureQueue() throws IOException {
    Optional<String> configured = provisioner.getConfiguredQueue();
    if (configured.isPresent() && !provisioner.isPublishing()) {
      throw new CloudFilesException(
          ErrorCode.CF_NOTIFICATION_MISSING,
          "The store no longer publishes events for %s. Restore the notification that sends them to %s."
              .formatted(base, configured.get()));
    }
    String queue = configured.isPresent() ? configured.get() : provisionQueue();
    long hash = UUID.nameUUIDFromBytes(queue.getBytes(UTF_8)).getMostSignificantBits();
    if (hash != queueState.getFingerprint()) {
      requestListingsAroundPropagation();
      queueState.setFingerprint(hash);
    }
    return queue;
  }

  private String provisionQueue() throws IOException {
    Provisioner.SetUpResult setUp = provisioner.setUpResources(queueState.getLedgerId());
    if (setUp.hasChanges() || queueState.getFingerprint() == 0) {
      LOG.info("Notifications for {} go to {}", base, setUp.resources().queue());
      requestListingsAroundPropagation();
      writeResourceRecord(setUp.resources());
    }
    return setUp.resources().queue();
  }

  /** Files written until a notification takes effect may never be published. */
  private void requestListingsAroundPropagation() throws IOException {
    long propagatedAt = clock.getMillis() + provisioner.getPropagationDelay().toMillis();
    queueState.setPropagatedAt(propagatedAt);
    listingState.requestFullListing();
  }

  private void writeResourceRecord(Provisioner.Resources resources) throws IOException {
    Location record =
        recordDirectory.resolve("_notification_resources/" + resources.streamId() + ".json");
    Map<String, String> fields = new TreeMap<>(resources.details());
    fields.putAll(
        Map.of(
            "streamId",
            resources.streamId(),
            "path",
            resources.path(),
            "queue",
            resources.queue()));
    stores
        .openStore(record)
        .replaceFile(record.key(), new ObjectMapper().writeValueAsBytes(fields));
  }

  EventQueue openQueue(String queue) throws IOException {
    return provisioner.openQueue(queue);
  }

  void closeProvisioner() throws IOException {
    provisioner.close();
  }
}
