package dev.longshore.aws.provision;

import dev.longshore.aws.access.AwsClients;
import dev.longshore.aws.access.IamPermission;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.AwsOptions;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.services.s3.model.GetBucketNotificationConfigurationResponse;
import software.amazon.awssdk.services.s3.model.NotificationConfiguration;

/**
 * Reads and updates one bucket's notification rules. S3 has no compare-and-swap for them, so writes
 * are verified by reading back.
 */
record BucketNotificationEditor(AwsClients clients, PropagationRetrier retrier, String bucket) {

  private static final String INVALID_DESTINATION_MESSAGE = "unable to validate";
  private static final Set<String> WRONG_REGION_CODES =
      Set.of(
          "PermanentRedirect",
          "AuthorizationHeaderMalformed",
          "IllegalLocationConstraintException");

  /** Serializes updates by the streams of one driver. */
  private static final Map<String, Object> LOCKS = new ConcurrentHashMap<>();

  BucketNotificationRules readRules() throws IOException {
    try {
      GetBucketNotificationConfigurationResponse response =
          new IamPermission("s3:GetBucketNotification", bucket)
              .execute(() ->
                  clients
                      .getS3Client()
                      .getBucketNotificationConfiguration(request -> request.bucket(bucket)));
      return new BucketNotificationRules(
          NotificationConfiguration.builder()
              .topicConfigurations(response.topicConfigurations())
              .queueConfigurations(response.queueConfigurations())
              .lambdaFunctionConfigurations(response.lambdaFunctionConfigurations())
              .eventBridgeConfiguration(response.eventBridgeConfiguration())
              .build());
    } catch (HttpStatusException e) {
      if (WRONG_REGION_CODES.contains(e.getErrorCode())) {
        throw new CloudFilesException(
            ErrorCode.CF_REGION_NOT_FOUND_ERROR,
            "The bucket %s is not in %s. Set %s to its region."
                .formatted(bucket, clients.getRegion(), AwsOptions.REGION),
            e);
      }
      throw e;
    }
  }

  /** Applies {@code change} until the rules read back satisfy {@code isDone}. */
  void updateRules(
      Predicate<BucketNotificationRules> isDone, UnaryOperator<BucketNotificationRules> change)
      throws IOException {
    if (!retrier.retryUntilTrue(() -> !writeRulesUnless(isDone, change))) {
      throw new IOException(
          "Cannot update the notification rules of %s: every write was overwritten. Check whether another tool manages them."
              .formatted(bucket));
    }
  }

  /** Applies {@code change} unless {@code isDone} holds, and returns whether it wrote. */
  boolean writeRulesUnless(
      Predicate<BucketNotificationRules> isDone, UnaryOperator<BucketNotificationRules> change)
      throws IOException {
    try {
      // S3 validates each destination with a test message, which fails until a new topic's policy
      // has propagated.
      return retrier.retryOnError(
          e -> e.hasErrorCode("OperationAborted") || e.messageContains(INVALID_DESTINATION_MESSAGE),
          () -> tryWriteRules(isDone, change));
    } catch (HttpStatusException e) {
      if (e.messageContains(INVALID_DESTINATION_MESSAGE)) {
        throw new CloudFilesException(
            ErrorCode.CF_NOTIFICATION_REFUSED,
            ("S3 rejects changes to the notification rules of %s because a destination failed validation."
                    + " Repair or remove any rule whose topic, queue or function no longer exists: %s")
                .formatted(
                    bucket,
                    readRules().listRules().stream()
                        .map(BucketNotificationRules.Rule::destination)
                        .toList()),
            e);
      }
      throw e;
    }
  }

  private boolean tryWriteRules(
      Predicate<BucketNotificationRules> isDone, UnaryOperator<BucketNotificationRules> change)
      throws IOException {
    synchronized (LOCKS.computeIfAbsent(bucket, absent -> new Object())) {
      BucketNotificationRules rules = readRules();
      if (isDone.test(rules)) {
        return false;
      }
      NotificationConfiguration changed = change.apply(rules).configuration();
      new IamPermission("s3:PutBucketNotification", bucket)
          .execute(() ->
              clients
                  .getS3Client()
                  .putBucketNotificationConfiguration(
                      request -> request.bucket(bucket).notificationConfiguration(changed)));
      return true;
    }
  }
}
