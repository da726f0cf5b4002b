package dev.longshore.aws.provision;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.store.Location;
import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.EventBridgeConfiguration;
import software.amazon.awssdk.services.s3.model.FilterRule;
import software.amazon.awssdk.services.s3.model.NotificationConfiguration;
import software.amazon.awssdk.services.s3.model.NotificationConfigurationFilter;
import software.amazon.awssdk.services.s3.model.TopicConfiguration;

/**
 * A bucket's notification rules. S3 replaces them atomically, so each update includes all rules.
 */
record BucketNotificationRules(NotificationConfiguration configuration) {
  private static final String MANAGED_ID_PREFIX = "longshore-";
  private static final String OBJECT_CREATED_PREFIX = "s3:ObjectCreated:";

  /** Lower case, as in the API reference. Only Amazon S3 accepts the SDK's capitalized constant. */
  private static final String PREFIX = "prefix";

  /**
   * A topic, queue or Lambda rule.
   *
   * @param filter the key prefix, URL-encoded as S3 stores it
   */
  record Rule(String id, String destination, String filter, List<String> events) {
    boolean belongsToStream(String streamId) {
      return findStreamId().filter(streamId::equals).isPresent();
    }

    /** Returns the stream id if Longshore created this rule. */
    Optional<String> findStreamId() {
      return Optional.of(id)
          .filter(text -> text.startsWith(MANAGED_ID_PREFIX) && destination.contains(":sns:"))
          .map(text -> text.substring(MANAGED_ID_PREFIX.length()))
          .filter(streamId -> destination.endsWith("-" + streamId));
    }

    /**
     * Returns whether this rule matches any object created in {@code directory}. Managed rules have
     * no suffix filter.
     */
    boolean overlapsDirectory(Location directory) {
      String other = toPrefixFilter(directory);
      return events.stream().anyMatch(event -> event.startsWith(OBJECT_CREATED_PREFIX))
          && (filter.startsWith(other) || other.startsWith(filter));
    }
  }

  /** S3 matches a filter against the URL-encoded key, with slashes left unencoded. */
  static String toPrefixFilter(Location directory) {
    return URLEncoder.encode(directory.key(), UTF_8).replace("%2F", "/");
  }

  List<Rule> listRules() {
    return Stream.of(
            configuration.topicConfigurations().stream().map(BucketNotificationRules::toRule),
            configuration.queueConfigurations().stream()
                .map(destinationConfig ->
                    toRule(
                        destinationConfig.id(),
                        destinationConfig.queueArn(),
                        destinationConfig.filter(),
                        destinationConfig.eventsAsStrings())),
            configuration.lambdaFunctionConfigurations().stream()
                .map(destinationConfig ->
                    toRule(
                        destinationConfig.id(),
                        destinationConfig.lambdaFunctionArn(),
                        destinationConfig.filter(),
                        destinationConfig.eventsAsStrings())))
        .flatMap(Function.identity())
        .toList();
  }

  Optional<Rule> findRule(String streamId) {
    return listRules().stream().filter(rule -> rule.belongsToStream(streamId)).findAny();
  }

  boolean sendsToEventBridge() {
    return configuration.eventBridgeConfiguration() != null;
  }

  /** Returns whether the bucket is configured to publish to the given event source. */
  boolean containsSource(QueueEventSource eventSource) {
    return eventSource.usesEventBridge()
        ? sendsToEventBridge() && findRule(eventSource.streamId()).isEmpty()
        : listRules().contains(toRule(toTopicConfiguration(eventSource)));
  }

  BucketNotificationRules withSource(QueueEventSource eventSource) {
    NotificationConfiguration others = withoutStream(eventSource.streamId()).configuration;
    return new BucketNotificationRules(
        eventSource.usesEventBridge()
            ? others.toBuilder()
                .eventBridgeConfiguration(EventBridgeConfiguration.builder().build())
                .build()
            : others.toBuilder()
                .topicConfigurations(
                    Stream.concat(
                            others.topicConfigurations().stream(),
                            Stream.of(toTopicConfiguration(eventSource)))
                        .toList())
                .build());
  }

  /** EventBridge delivery stays enabled, because other consumers may depend on it. */
  BucketNotificationRules withoutStream(String streamId) {
    List<TopicConfiguration> others =
        configuration.topicConfigurations().stream()
            .filter(destinationConfig -> !toRule(destinationConfig).belongsToStream(streamId))
            .toList();
    return new BucketNotificationRules(
        configuration.toBuilder().topicConfigurations(others).build());
  }

  private static TopicConfiguration toTopicConfiguration(QueueEventSource eventSource) {
    TopicConfiguration.Builder entry =
        TopicConfiguration.builder()
            .id(MANAGED_ID_PREFIX + eventSource.streamId())
            .topicArn(eventSource.sender().toString())
            .eventsWithStrings(OBJECT_CREATED_PREFIX + "*");
    if (!eventSource.directory().key().isEmpty()) {
      FilterRule prefix =
          FilterRule.builder().name(PREFIX).value(toPrefixFilter(eventSource.directory())).build();
      entry.filter(filter -> filter.key(key -> key.filterRules(prefix)));
    }
    return entry.build();
  }

  private static Rule toRule(TopicConfiguration destinationConfig) {
    return toRule(
        destinationConfig.id(),
        destinationConfig.topicArn(),
        destinationConfig.filter(),
        destinationConfig.eventsAsStrings());
  }

  private static Rule toRule(
      @Nullable String id,
      String destination,
      @Nullable NotificationConfigurationFilter filter,
      List<String> events) {
    List<FilterRule> parts =
        filter == null || filter.key() == null ? List.of() : filter.key().filterRules();
    String prefix =
        parts.stream()
            .filter(part -> PREFIX.equalsIgnoreCase(part.nameAsString()))
            .findAny()
            .map(FilterRule::value)
            .orElse("");
    return new Rule(Objects.requireNonNullElse(id, ""), destination, prefix, events);
  }
}
