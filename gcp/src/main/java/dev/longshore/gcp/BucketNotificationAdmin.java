package dev.longshore.gcp;

import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.Notification;
import dev.failsafe.RetryPolicy;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.GcpOptions;
import dev.longshore.core.retry.RetryPolicies;
import dev.longshore.core.store.HttpStatusException;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Manages the bucket notification configurations for one directory. */
final class BucketNotificationAdmin {
  private static final String TOPIC_HOST = "//pubsub.googleapis.com/";
  private static final int MAX_NOTIFICATIONS_PER_EVENT = 10;

  private static final Duration GRANT_TIMEOUT = Duration.ofMinutes(1);

  private final Storage storage;
  private final Location directory;
  private final String bucket;

  BucketNotificationAdmin(Storage storage, Location directory) {
    this.storage = storage;
    this.directory = directory;
    this.bucket = directory.authority();
  }

  /**
   * Returns the publishing service account of the bucket's project, which may not be the topic's.
   */
  String getServiceAgent() throws IOException {
    String projectNumber =
        AdminRequests.execute(
                "storage.buckets.get",
                bucket,
                storage.buckets().get(bucket).setFields("projectNumber"))
            .getProjectNumber()
            .toString();
    return AdminRequests.execute(
            "resourcemanager.projects.get",
            "project " + projectNumber,
            storage.projects().serviceAccount().get(projectNumber))
        .getEmailAddress();
  }

  boolean publishesToTopic(String topic) throws IOException {
    return listFinalizeNotifications().stream()
        .anyMatch(found -> found.getTopic().equals(TOPIC_HOST + topic));
  }

  /** Returns whether any configuration covers the directory or part of it. */
  boolean coversDirectory() throws IOException {
    return listFinalizeNotifications().stream()
        .map(found -> Objects.requireNonNullElse(found.getObjectNamePrefix(), ""))
        .anyMatch(
            prefix -> prefix.startsWith(directory.key()) || directory.key().startsWith(prefix));
  }

  void checkNotificationLimit() throws IOException {
    if (listFinalizeNotifications().size() >= MAX_NOTIFICATIONS_PER_EVENT) {
      throw new CloudFilesException(
          ErrorCode.CF_NOTIFICATION_LIMIT,
          ("Cannot set up notifications for %s: its bucket has reached the limit of %d"
                  + " OBJECT_FINALIZE notifications. Delete one, or add a subscription to one of their topics"
                  + " and set %s.")
              .formatted(directory, MAX_NOTIFICATIONS_PER_EVENT, GcpOptions.SUBSCRIPTION));
    }
  }

  void createNotification(String topic) throws IOException {
    Notification notification =
        new Notification()
            .setTopic(TOPIC_HOST + topic)
            .setEventTypes(List.of(GcsEventParser.FINALIZE))
            .setObjectNamePrefix(directory.key().isEmpty() ? null : directory.key())
            .setPayloadFormat("JSON_API_V1");
    // The service agent's publisher role takes several seconds to propagate.
    RetryPolicy<Object> policy =
        RetryPolicies.createBackoff(-1, Duration.ofMillis(100), Duration.ofSeconds(5))
            .withMaxDuration(GRANT_TIMEOUT)
            .handleIf(BucketNotificationAdmin::isPublishDenied)
            .build();
    try {
      RetryPolicies.callWithRetries(
          policy,
          () ->
              AdminRequests.execute(
                  "storage.buckets.update",
                  bucket,
                  storage.notifications().insert(bucket, notification)));
    } catch (CloudFilesException e) {
      if (isPublishDenied(e) && e.getCause() instanceof HttpStatusException cause) {
        throw cause.withRemedy(
            ErrorCode.CF_PERMISSION_DENIED,
            "The role roles/pubsub.publisher was granted on %s but had no effect after %d seconds. Start the stream again, and if this persists, check for a deny policy or service perimeter."
                .formatted(topic, GRANT_TIMEOUT.toSeconds()));
      }
      throw e;
    }
  }

  private static boolean isPublishDenied(Throwable failure) {
    return failure.getCause() instanceof HttpStatusException e
        && e.getStatusCode() == 403
        && e.messageContains("permission to publish");
  }

  /**
   * Deletes all matches, since a retried insert may have created duplicates. A missing bucket has
   * none.
   */
  void deleteNotifications(String topic) throws IOException {
    List<Notification> all =
        AdminRequests.executeIfExists(
                "storage.buckets.get", bucket, storage.notifications().list(bucket))
            .map(response -> response.getItems())
            .orElse(List.of());
    for (Notification found : all) {
      if (found.getTopic().equals(TOPIC_HOST + topic)) {
        AdminRequests.executeIfExists(
            "storage.buckets.update",
            bucket,
            storage.notifications().delete(bucket, found.getId()));
      }
    }
  }

  private List<Notification> listFinalizeNotifications() throws IOException {
    return Stream.ofNullable(
            AdminRequests.execute(
                    "storage.buckets.get", bucket, storage.notifications().list(bucket))
                .getItems())
        .flatMap(List::stream)
        .filter(found ->
            found.getEventTypes() == null
                || found.getEventTypes().isEmpty()
                || found.getEventTypes().contains(GcsEventParser.FINALIZE))
        .toList();
  }
}
