package dev.longshore.aws.provision;

import dev.longshore.aws.queue.QueueAttributes;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.AwsOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Optional;

/** Checks the preconditions of provisioning before any resource is created. */
final class ProvisioningValidator {
  private static final int MAX_RULES = 100;
  private static final int MAX_QUEUE_NAME_LENGTH = 80;
  private static final int MAX_RULE_NAME_LENGTH = 64;
  private static final String REMEDY =
      "Set %s=true, which needs no bucket rule, or set %s to a queue that receives these events."
          .formatted(AwsOptions.USE_EVENT_BRIDGE, AwsOptions.QUEUE_URL);

  private ProvisioningValidator() {}

  /** Throws if a rule for {@code directory} would overlap another or exceed the rule limit. */
  static void checkRuleCanBeAdded(BucketNotificationRules otherRules, Location directory) {
    for (BucketNotificationRules.Rule rule : otherRules.listRules()) {
      if (rule.overlapsDirectory(directory)) {
        throw createOverlapException(rule, directory);
      }
    }
    if (otherRules.listRules().size() >= MAX_RULES) {
      throw new CloudFilesException(
          ErrorCode.CF_NOTIFICATION_LIMIT,
          "The bucket %s has reached S3's limit of %d notification rules. %s"
              .formatted(directory.authority(), MAX_RULES, REMEDY));
    }
  }

  private static CloudFilesException createOverlapException(
      BucketNotificationRules.Rule rule, Location directory) {
    String teardownHint =
        rule.findStreamId()
            .map(id ->
                " Longshore created that rule for the stream %s; if the stream no longer exists, remove it with `longshore notifications teardown`."
                    .formatted(id))
            .orElse("");
    return new CloudFilesException(
        ErrorCode.CF_NOTIFICATION_OVERLAP,
        "%s overlaps the bucket's rule '%s' (prefix '%s', to %s), and S3 allows no overlap. %s%s"
            .formatted(
                directory, rule.id(), rule.filter(), rule.destination(), REMEDY, teardownHint));
  }

  static void checkResourceName(String name, boolean isForRule) {
    int maxLength = isForRule ? MAX_RULE_NAME_LENGTH : MAX_QUEUE_NAME_LENGTH;
    if (!name.matches("[A-Za-z0-9_-]+")) {
      throw new CloudFilesException(
          ErrorCode.CF_RESOURCE_SUFFIX_INVALID_CHAR_AWS,
          "Cannot name resources '%s'. Use only letters, digits, - and _ in %s and the suffix."
              .formatted(name, NotificationOptions.RESOURCE_PREFIX));
    } else if (name.length() > maxLength) {
      throw new CloudFilesException(
          ErrorCode.CF_RESOURCE_SUFFIX_LIMIT,
          "The name '%s' exceeds AWS's limit of %d characters. Shorten %s or the suffix."
              .formatted(name, maxLength, NotificationOptions.RESOURCE_PREFIX));
    }
  }

  /**
   * A stream's queue may move to another directory of its bucket; a queue with a user-chosen suffix
   * may not.
   */
  static void checkQueueOwner(QueueAttributes queue, String streamId, Location directory)
      throws IOException {
    Optional<Location> currentDirectory =
        QueueEventSource.of(queue).map(QueueEventSource::directory);
    boolean isStream = streamId.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    boolean isAvailable =
        currentDirectory
            .map(other ->
                other.equals(directory)
                    || (isStream && other.getFileSystemUri().equals(directory.getFileSystemUri())))
            .orElse(isStream || SqsQueueAdmin.isPartiallyProvisioned(queue));
    if (!isAvailable) {
      throw new CloudFilesException(
          ErrorCode.CF_RESOURCE_NAME_TAKEN,
          "The queue %s is already used for %s. Choose another suffix, or use a new checkpoint."
              .formatted(
                  queue.url(), currentDirectory.map(Location::toString).orElse("another purpose")));
    }
  }
}
