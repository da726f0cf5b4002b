package dev.longshore.aws.provision;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.aws.access.Arn;
import dev.longshore.aws.access.AwsClients;
import dev.longshore.aws.access.IamPermission;
import dev.longshore.aws.queue.QueueAttributes;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eventbridge.model.DescribeRuleResponse;
import software.amazon.awssdk.services.eventbridge.model.PutTargetsResponse;
import software.amazon.awssdk.services.eventbridge.model.RuleState;
import software.amazon.awssdk.services.eventbridge.model.Tag;
import software.amazon.awssdk.services.eventbridge.model.Target;

/** Creates and deletes the EventBridge rule that routes one directory's events to a queue. */
record EventBridgeRules(AwsClients clients, Options options) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String TARGET_ID = "longshore";

  /** Returns whether the rule or its target was created or updated. */
  boolean ensureRule(Arn rule, Location directory, QueueAttributes queue) throws IOException {
    JsonNode pattern = createEventPattern(directory);
    boolean wasCurrent = isRuleCurrent(rule, pattern);
    if (!wasCurrent) {
      putRule(rule, pattern);
    }
    boolean hadTarget =
        listTargets(rule).stream().anyMatch(target -> queue.getArn().equals(target.arn()));
    if (!hadTarget) {
      putTarget(rule, queue);
    }
    return !wasCurrent || !hadTarget;
  }

  void deleteRule(Arn rule) throws IOException {
    createPermission("RemoveTargets", rule)
        .executeIfExists(() ->
            clients
                .getEventBridgeClient()
                .removeTargets(request -> request.rule(getRuleName(rule)).ids(TARGET_ID)));
    createPermission("DeleteRule", rule)
        .executeIfExists(() ->
            clients.getEventBridgeClient().deleteRule(request -> request.name(getRuleName(rule))));
  }

  private boolean isRuleCurrent(Arn rule, JsonNode pattern) throws IOException {
    Optional<DescribeRuleResponse> found =
        createPermission("DescribeRule", rule)
            .executeIfExists(() ->
                clients
                    .getEventBridgeClient()
                    .describeRule(request -> request.name(getRuleName(rule))));
    return found.isPresent()
        && found.get().state() == RuleState.ENABLED
        && pattern.equals(
            JSON.readTree(Objects.requireNonNullElse(found.get().eventPattern(), "")));
  }

  private void putRule(Arn rule, JsonNode pattern) throws IOException {
    List<Tag> tags =
        options.getByPrefix(NotificationOptions.RESOURCE_TAG).entrySet().stream()
            .map(tag -> Tag.builder().key(tag.getKey()).value(tag.getValue()).build())
            .toList();
    createPermission("PutRule", rule)
        .withActionIf("events:TagResource", !tags.isEmpty())
        .execute(() ->
            clients
                .getEventBridgeClient()
                .putRule(request ->
                    request
                        .name(getRuleName(rule))
                        .eventPattern(pattern.toString())
                        .state(RuleState.ENABLED)
                        .tags(tags.isEmpty() ? null : tags)));
  }

  private List<Target> listTargets(Arn rule) throws IOException {
    return createPermission("ListTargetsByRule", rule)
        .executeIfExists(() ->
            clients
                .getEventBridgeClient()
                .listTargetsByRule(request -> request.rule(getRuleName(rule)))
                .targets())
        .orElse(List.of());
  }

  private void putTarget(Arn rule, QueueAttributes queue) throws IOException {
    Target target = Target.builder().id(TARGET_ID).arn(queue.getArn()).build();
    PutTargetsResponse response =
        createPermission("PutTargets", rule)
            .execute(() ->
                clients
                    .getEventBridgeClient()
                    .putTargets(request -> request.rule(getRuleName(rule)).targets(target)));
    if (!response.failedEntries().isEmpty()) {
      throw new IOException(
          "Cannot set the target of rule %s to %s: %s"
              .formatted(rule, queue.getArn(), response.failedEntries().get(0).errorMessage()));
    }
  }

  private static JsonNode createEventPattern(Location directory) {
    Map<String, Object> detail = new TreeMap<>();
    detail.put("bucket", Map.of("name", List.of(directory.authority())));
    if (!directory.key().isEmpty()) {
      // AWS does not document whether keys in these events are URL-encoded.
      Stream<String> keyEncodings =
          Stream.of(directory.key(), BucketNotificationRules.toPrefixFilter(directory)).distinct();
      detail.put("object", Map.of("key", keyEncodings.map(key -> Map.of("prefix", key)).toList()));
    }
    return JSON.valueToTree(
        Map.of(
            "source",
            List.of("aws.s3"),
            "detail-type",
            List.of("Object Created"),
            "detail",
            detail));
  }

  private static String getRuleName(Arn rule) {
    return Keys.getName(rule.name());
  }

  private static IamPermission createPermission(String action, Arn rule) {
    return new IamPermission("events:" + action, rule.toString());
  }
}
