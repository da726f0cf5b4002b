package dev.longshore.aws.provision;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.aws.access.Arn;
import dev.longshore.aws.access.AwsClients;
import dev.longshore.aws.access.IamPermission;
import dev.longshore.aws.queue.QueueAttributes;
import dev.longshore.core.options.AwsOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import software.amazon.awssdk.services.sns.model.Tag;

/** Creates and deletes the SNS topic between a bucket and a queue. */
record SnsTopicAdmin(AwsClients clients, Options options) {
  /** A subscription ARN, and whether its topic was just created. */
  record TopicSubscription(String subscription, boolean isNew) {}

  /** {@code knownSubscription} is the ARN recorded in the queue policy, or empty. */
  TopicSubscription ensureTopic(
      Arn topic, String bucket, QueueAttributes queue, String knownSubscription)
      throws IOException {
    Optional<Map<String, String>> found = findTopicAttributes(topic);
    if (found.isPresent()
        && allowsBucket(found.get().getOrDefault("Policy", ""), topic.toS3Arn(bucket))) {
      boolean isSubscribed =
          !knownSubscription.isEmpty()
              && found.get().getOrDefault("SubscriptionsConfirmed", "").equals("1");
      return new TopicSubscription(
          isSubscribed ? knownSubscription : subscribeQueue(topic, queue), false);
    }
    // The minimal IAM policy lacks sns:SetTopicAttributes, so the topic is recreated.
    if (found.isPresent()) {
      deleteTopic(topic);
    }
    createTopic(topic, bucket);
    return new TopicSubscription(subscribeQueue(topic, queue), true);
  }

  /** Also deletes the topic's subscriptions. */
  void deleteTopic(Arn topic) throws IOException {
    new IamPermission("sns:DeleteTopic", topic.toString())
        .executeIfExists(() ->
            clients.getSnsClient().deleteTopic(request -> request.topicArn(topic.toString())));
  }

  private Optional<Map<String, String>> findTopicAttributes(Arn topic) throws IOException {
    return new IamPermission("sns:GetTopicAttributes", topic.toString())
        .executeIfExists(() ->
            clients
                .getSnsClient()
                .getTopicAttributes(request -> request.topicArn(topic.toString()))
                .attributes());
  }

  private boolean allowsBucket(String policy, Arn bucket) {
    return policy.contains("\"" + bucket + "\"")
        && (policy.contains("aws:SourceAccount") || !options.get(AwsOptions.SAME_ACCOUNT_ONLY));
  }

  private void createTopic(Arn topic, String bucket) throws IOException {
    List<Tag> tags =
        options.getByPrefix(NotificationOptions.RESOURCE_TAG).entrySet().stream()
            .map(tag -> Tag.builder().key(tag.getKey()).value(tag.getValue()).build())
            .toList();
    Map<String, String> policy = Map.of("Policy", createTopicPolicy(topic, bucket));
    new IamPermission("sns:CreateTopic", topic.toString())
        .withActionIf("sns:TagResource", !tags.isEmpty())
        .execute(() ->
            clients
                .getSnsClient()
                .createTopic(request ->
                    request
                        .name(topic.name())
                        .attributes(policy)
                        .tags(tags.isEmpty() ? null : tags)));
  }

  private String createTopicPolicy(Arn topic, String bucket) throws IOException {
    Map<String, Object> condition = new TreeMap<>();
    condition.put("ArnLike", Map.of("aws:SourceArn", topic.toS3Arn(bucket).toString()));
    if (options.get(AwsOptions.SAME_ACCOUNT_ONLY)) {
      condition.put("StringEquals", Map.of("aws:SourceAccount", topic.account()));
    }
    Map<String, Object> statement =
        Map.of(
            "Effect",
            "Allow",
            "Principal",
            Map.of("Service", "s3.amazonaws.com"),
            "Action",
            "sns:Publish",
            "Resource",
            topic.toString(),
            "Condition",
            condition);
    return new ObjectMapper()
        .writeValueAsString(Map.of("Version", "2012-10-17", "Statement", List.of(statement)));
  }

  /** Idempotent: returns the existing ARN if the subscription exists. */
  private String subscribeQueue(Arn topic, QueueAttributes queue) throws IOException {
    return new IamPermission("sns:Subscribe", topic.toString())
        .execute(() ->
            clients
                .getSnsClient()
                .subscribe(request ->
                    request
                        .topicArn(topic.toString())
                        .protocol("sqs")
                        .endpoint(queue.getArn())
                        .returnSubscriptionArn(true)))
        .subscriptionArn();
  }
}
