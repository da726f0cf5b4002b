package dev.longshore.aws.queue;

import dev.longshore.aws.access.IamPermission;
import dev.longshore.core.store.Keys;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** The attributes of one SQS queue. */
public record QueueAttributes(String url, Map<String, String> values) {
  /** Returns empty if the queue does not exist. */
  public static Optional<QueueAttributes> findByUrl(SqsClient sqs, String url) throws IOException {
    return createReadPermission(url).executeIfExists(() -> readAttributes(sqs, url));
  }

  public static QueueAttributes ofExisting(SqsClient sqs, String url) throws IOException {
    return createReadPermission(url).execute(() -> readAttributes(sqs, url));
  }

  /** Returns empty if the queue does not exist. A null {@code account} selects the caller's. */
  public static Optional<QueueAttributes> findByName(
      SqsClient sqs, String name, @Nullable String account) throws IOException {
    Optional<String> url =
        new IamPermission("sqs:GetQueueUrl", name)
            .executeIfExists(() ->
                sqs.getQueueUrl(request -> request.queueName(name).queueOwnerAWSAccountId(account))
                    .queueUrl());
    return url.isPresent() ? findByUrl(sqs, url.get()) : Optional.empty();
  }

  private static IamPermission createReadPermission(String url) {
    return new IamPermission("sqs:GetQueueAttributes", url);
  }

  private static QueueAttributes readAttributes(SqsClient sqs, String url) {
    return new QueueAttributes(
        url,
        sqs.getQueueAttributes(
                request -> request.queueUrl(url).attributeNames(QueueAttributeName.ALL))
            .attributesAsStrings());
  }

  public String getName() {
    return Keys.getName(url);
  }

  public String getArn() {
    return getString("QueueArn");
  }

  /** Returns an empty string if {@code attribute} is not set. */
  public String getString(String attribute) {
    return values.getOrDefault(attribute, "");
  }

  long getLong(String attribute, long defaultValue) {
    return getString(attribute).isEmpty() ? defaultValue : Long.parseLong(getString(attribute));
  }

  long getInFlightCount() {
    return getLong("ApproximateNumberOfMessagesNotVisible", 0);
  }

  long getMessageCount() {
    return getLong("ApproximateNumberOfMessages", 0)
        + getLong("ApproximateNumberOfMessagesDelayed", 0)
        + getInFlightCount();
  }
}
