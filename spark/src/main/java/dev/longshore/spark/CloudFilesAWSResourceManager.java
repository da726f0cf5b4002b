package dev.longshore.spark;

import java.util.List;
import java.util.Map;

/** Manages bucket notifications, SNS topics and SQS queues. */
public final class CloudFilesAWSResourceManager extends CloudFilesResourceManager {
  private CloudFilesAWSResourceManager(Map<String, String> options) {
    super(
        options,
        "s3",
        List.of("bucketName", "eventFilter", "topicArn", "subscriptionArn", "queueUrl"));
  }

  public static Builder<CloudFilesAWSResourceManager> newManager() {
    return new Builder<>(CloudFilesAWSResourceManager::new);
  }
}
