package dev.longshore.aws.provision;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.aws.access.Arn;
import dev.longshore.aws.queue.QueueAttributes;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * The event source of a managed queue. It is stored in the queue policy, which marks the queue as
 * managed without needing tagging permissions.
 *
 * @param sender the ARN of the topic or the EventBridge rule
 * @param subscription the ARN of the topic subscription; empty with EventBridge
 */
record QueueEventSource(String streamId, Location directory, Arn sender, String subscription) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String POLICY_MARKER = "Longshore";

  /** Returns empty unless Longshore wrote the queue policy. */
  static Optional<QueueEventSource> of(QueueAttributes queue) throws IOException {
    JsonNode policy = JSON.readTree(queue.getString("Policy"));
    String[] id = policy.path("Id").asText().split("/", 5);
    Optional<String> sender =
        streamStatements(policy)
            .filter(QueueEventSource::isManagedStatement)
            .map(managedStatement ->
                managedStatement.at("/Condition/ArnEquals/aws:SourceArn").asText())
            .filter(arn -> arn.startsWith("arn:"))
            .findAny();
    if (id.length < 5 || !id[0].equals(POLICY_MARKER) || sender.isEmpty()) {
      return Optional.empty();
    }
    Location directory = new Location("s3", id[3], URLDecoder.decode(id[4], UTF_8));
    return Optional.of(new QueueEventSource(id[1], directory, Arn.parse(sender.get()), id[2]));
  }

  boolean usesEventBridge() {
    return sender.service().equals("events");
  }

  /** Returns the queue policy with this source's statement. Other statements are preserved. */
  String createQueuePolicy(QueueAttributes queue) throws IOException {
    Map<String, Object> managedStatement =
        Map.of(
            "Sid",
            POLICY_MARKER,
            "Effect",
            "Allow",
            "Principal",
            Map.of("Service", sender.service() + ".amazonaws.com"),
            "Action",
            "sqs:SendMessage",
            "Resource",
            queue.getArn(),
            "Condition",
            Map.of("ArnEquals", Map.of("aws:SourceArn", sender.toString())));
    Stream<JsonNode> others =
        streamStatements(JSON.readTree(queue.getString("Policy")))
            .filter(statement -> !isManagedStatement(statement));
    String id =
        String.join(
            "/",
            POLICY_MARKER,
            streamId,
            subscription,
            directory.authority(),
            BucketNotificationRules.toPrefixFilter(directory));
    return JSON.writeValueAsString(
        Map.of(
            "Version",
            "2012-10-17",
            "Id",
            id,
            "Statement",
            Stream.concat(Stream.of(managedStatement), others).toList()));
  }

  Provisioner.Resources toResources(String queueUrl) {
    Map<String, String> details = new TreeMap<>();
    details.put("bucketName", directory.authority());
    details.put("eventFilter", directory.key());
    details.put("queueUrl", queueUrl);
    details.put(usesEventBridge() ? "ruleArn" : "topicArn", sender.toString());
    details.put("subscriptionArn", subscription);
    details.values().removeIf(String::isEmpty);
    return new Provisioner.Resources(streamId, directory.toString(), queueUrl, details);
  }

  private static Stream<JsonNode> streamStatements(JsonNode policy) {
    JsonNode all = policy.path("Statement");
    return all.isObject() ? Stream.of(all) : StreamSupport.stream(all.spliterator(), false);
  }

  private static boolean isManagedStatement(JsonNode statement) {
    return statement.path("Sid").asText().equals(POLICY_MARKER);
  }
}
