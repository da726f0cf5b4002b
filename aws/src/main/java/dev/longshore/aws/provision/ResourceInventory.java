package dev.longshore.aws.provision;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.aws.access.Arn;
import dev.longshore.aws.access.AwsClients;
import dev.longshore.aws.queue.QueueAttributes;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.AwsOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the managed resources for a directory and its subdirectories by querying AWS. A location
 * without a bucket selects the whole account in one region.
 */
record ResourceInventory(
    AwsClients clients, PropagationRetrier retrier, Options options, Location directory) {
  private static final Logger LOG = LoggerFactory.getLogger(ResourceInventory.class);

  /** One stream's resources. {@code queue} is empty if the queue was deleted. */
  record Item(QueueEventSource eventSource, Optional<QueueAttributes> queue) {
    Provisioner.Resources toResources() {
      return eventSource.toResources(queue.map(QueueAttributes::url).orElse(""));
    }
  }

  List<Item> listItems() throws IOException {
    Optional<BucketNotificationRules> rules = readBucketRules();
    Map<String, Item> items = new TreeMap<>();
    for (BucketNotificationRules.Rule rule :
        rules.map(BucketNotificationRules::listRules).orElse(List.of())) {
      if (rule.findStreamId().isPresent()) {
        items.put(Arn.parse(rule.destination()).name(), toItem(rule));
      }
    }
    for (String name : listOtherQueueNames(rules)) {
      if (!items.containsKey(name)) {
        toManagedItem(createQueueAdmin().findQueue(name)).ifPresent(item -> items.put(name, item));
      }
    }
    return items.values().stream().filter(this::isInDirectory).toList();
  }

  /** Also finds, by name, the resources left by an interrupted set-up or teardown. */
  Optional<Item> findItem(String streamId) throws IOException {
    Optional<BucketNotificationRules.Rule> rule =
        readBucketRules().flatMap(rules -> rules.findRule(streamId));
    if (rule.isPresent()) {
      return Optional.of(toItem(rule.get())).filter(this::isInDirectory);
    }
    ProvisioningValidator.checkResourceName(getNamePrefix() + streamId, false);
    Optional<QueueAttributes> queue = createQueueAdmin().findQueue(getNamePrefix() + streamId);
    if (hasBucket() && queue.filter(SqsQueueAdmin::isPartiallyProvisioned).isPresent()) {
      Arn topic = Arn.parse(queue.get().getArn()).withResource("sns", queue.get().getName());
      return Optional.of(new Item(new QueueEventSource(streamId, directory, topic, ""), queue));
    }
    return toManagedItem(queue).filter(this::isInDirectory);
  }

  private Item toItem(BucketNotificationRules.Rule rule) throws IOException {
    Arn topic = Arn.parse(rule.destination());
    Optional<QueueAttributes> queue =
        QueueAttributes.findByName(clients.getSqsClient(), topic.name(), topic.account());
    String subscription =
        toManagedItem(queue).map(item -> item.eventSource().subscription()).orElse("");
    Location ruleDirectory = directory.withKey(URLDecoder.decode(rule.filter(), UTF_8));
    return new Item(
        new QueueEventSource(rule.findStreamId().orElseThrow(), ruleDirectory, topic, subscription),
        queue);
  }

  private static Optional<Item> toManagedItem(Optional<QueueAttributes> queue) throws IOException {
    return queue.isEmpty()
        ? Optional.empty()
        : QueueEventSource.of(queue.get()).map(eventSource -> new Item(eventSource, queue));
  }

  /**
   * Bucket rules do not reference EventBridge targets, and the minimal policy lacks {@code
   * sqs:ListQueues}.
   */
  private List<String> listOtherQueueNames(Optional<BucketNotificationRules> rules)
      throws IOException {
    if (rules.isEmpty() || options.get(AwsOptions.USE_EVENT_BRIDGE)) {
      return createQueueAdmin().listQueueNames(getNamePrefix());
    }
    try {
      return rules.get().sendsToEventBridge()
          ? createQueueAdmin().listQueueNames(getNamePrefix())
          : List.of();
    } catch (CloudFilesException e) {
      LOG.warn("Cannot list the streams on {} that use EventBridge: {}", directory, e.getMessage());
      return List.of();
    }
  }

  private Optional<BucketNotificationRules> readBucketRules() throws IOException {
    return hasBucket()
        ? Optional.of(
            new BucketNotificationEditor(clients, retrier, directory.authority()).readRules())
        : Optional.empty();
  }

  private boolean isInDirectory(Item item) {
    return !hasBucket() || directory.contains(item.eventSource().directory());
  }

  private boolean hasBucket() {
    return !directory.authority().isEmpty();
  }

  private String getNamePrefix() {
    return options.get(NotificationOptions.RESOURCE_PREFIX) + "-";
  }

  private SqsQueueAdmin createQueueAdmin() {
    return new SqsQueueAdmin(clients, retrier);
  }
}
