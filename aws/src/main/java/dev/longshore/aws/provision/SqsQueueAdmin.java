package dev.longshore.aws.provision;

import dev.longshore.aws.access.AwsClients;
import dev.longshore.aws.access.IamPermission;
import dev.longshore.aws.queue.QueueAttributes;
import dev.longshore.aws.s3.AwsErrors;
import dev.longshore.core.store.Keys;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Creates, finds and deletes managed SQS queues. */
record SqsQueueAdmin(AwsClients clients, PropagationRetrier retrier) {
  private static final Map<String, String> INITIAL_ATTRIBUTES =
      Map.of(
          "MessageRetentionPeriod",
          String.valueOf(Duration.ofDays(14).toSeconds()),
          "VisibilityTimeout",
          "60");

  Optional<QueueAttributes> findQueue(String name) throws IOException {
    return QueueAttributes.findByName(clients.getSqsClient(), name, null);
  }

  /** Returns whether the queue has our initial attributes but no policy. */
  static boolean isPartiallyProvisioned(QueueAttributes queue) {
    return queue.getString("Policy").isEmpty()
        && queue.values().entrySet().containsAll(INITIAL_ATTRIBUTES.entrySet());
  }

  QueueAttributes createQueue(String name, Map<String, String> tags) throws IOException {
    IamPermission create =
        new IamPermission("sqs:CreateQueue", name).withActionIf("sqs:TagQueue", !tags.isEmpty());
    Supplier<String> request =
        () ->
            clients
                .getSqsClient()
                .createQueue(queue ->
                    queue
                        .queueName(name)
                        .attributesWithStrings(INITIAL_ATTRIBUTES)
                        .tags(tags.isEmpty() ? null : tags))
                .queueUrl();
    String url =
        retrier.retryOnError(
            e -> e.getErrorCode().endsWith("QueueDeletedRecently"), () -> create.execute(request));
    return retrier.retryOnError(
        AwsErrors::isResourceNotFound,
        () -> QueueAttributes.ofExisting(clients.getSqsClient(), url));
  }

  void setQueuePolicy(QueueAttributes queue, QueueEventSource eventSource) throws IOException {
    Map<String, String> policy = Map.of("Policy", eventSource.createQueuePolicy(queue));
    new IamPermission("sqs:SetQueueAttributes", queue.getArn())
        .execute(() ->
            clients
                .getSqsClient()
                .setQueueAttributes(
                    request -> request.queueUrl(queue.url()).attributesWithStrings(policy)));
  }

  void deleteQueue(QueueAttributes queue) throws IOException {
    new IamPermission("sqs:DeleteQueue", queue.getArn())
        .executeIfExists(
            () -> clients.getSqsClient().deleteQueue(request -> request.queueUrl(queue.url())));
  }

  /** Requires {@code sqs:ListQueues}, which the minimal policy lacks. */
  List<String> listQueueNames(String prefix) throws IOException {
    return new IamPermission("sqs:ListQueues", "*")
        .execute(() ->
            clients
                .getSqsClient()
                .listQueuesPaginator(request -> request.queueNamePrefix(prefix).maxResults(1000))
                .queueUrls()
                .stream()
                .map(Keys::getName)
                .toList());
  }
}
