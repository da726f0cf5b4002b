package dev.longshore.aws.provision;

import dev.longshore.aws.access.Arn;
import dev.longshore.aws.access.AwsClients;
import dev.longshore.aws.queue.QueueAttributes;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.AwsOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Optional;

/** Creates or repairs a stream's notification resources, from the queue upstream to the bucket. */
record NotificationInstaller(
    AwsClients clients, PropagationRetrier retrier, Options options, Location directory) {
  Provisioner.SetUpResult setUpResources(String streamId) throws IOException {
    String name = options.get(NotificationOptions.RESOURCE_PREFIX) + "-" + streamId;
    ProvisioningValidator.checkResourceName(name, usesEventBridge());
    BucketNotificationRules rules = createBucketEditor().readRules();
    if (!usesEventBridge()
        && rules
            .findRule(streamId)
            .filter(existingRule ->
                existingRule.filter().equals(BucketNotificationRules.toPrefixFilter(directory)))
            .isEmpty()) {
      ProvisioningValidator.checkRuleCanBeAdded(rules.withoutStream(streamId), directory);
    }

    SqsQueueAdmin queues = new SqsQueueAdmin(clients, retrier);
    Optional<QueueAttributes> found = queues.findQueue(name);
    QueueAttributes queue =
        found.isPresent()
            ? found.get()
            : queues.createQueue(name, options.getByPrefix(NotificationOptions.RESOURCE_TAG));
    ProvisioningValidator.checkQueueOwner(queue, streamId, directory);
    Optional<QueueEventSource> previousSource = QueueEventSource.of(queue);
    // Only the queue policy references the previous source, so delete that source first.
    if (previousSource.isPresent() && previousSource.get().usesEventBridge() != usesEventBridge()) {
      new NotificationRemover(clients, retrier, options).removeEventSource(previousSource.get());
    }

    Arn arn = Arn.parse(queue.getArn());
    QueueEventSource eventSource;
    boolean changed;
    if (usesEventBridge()) {
      eventSource =
          new QueueEventSource(streamId, directory, arn.withResource("events", "rule/" + name), "");
      changed = ensureQueuePolicy(queue, eventSource);
      changed |=
          new EventBridgeRules(clients, options).ensureRule(eventSource.sender(), directory, queue);
    } else {
      Arn topic = arn.withResource("sns", name);
      SnsTopicAdmin.TopicSubscription link =
          new SnsTopicAdmin(clients, options)
              .ensureTopic(
                  topic,
                  directory.authority(),
                  queue,
                  previousSource.map(QueueEventSource::subscription).orElse(""));
      eventSource = new QueueEventSource(streamId, directory, topic, link.subscription());
      changed = ensureQueuePolicy(queue, eventSource) || link.isNew();
    }
    if (!rules.containsSource(eventSource)) {
      addBucketRule(eventSource);
    }
    return new Provisioner.SetUpResult(
        eventSource.toResources(queue.url()), changed || !rules.containsSource(eventSource));
  }

  private boolean ensureQueuePolicy(QueueAttributes queue, QueueEventSource eventSource)
      throws IOException {
    if (QueueEventSource.of(queue).equals(Optional.of(eventSource))) {
      return false;
    }
    new SqsQueueAdmin(clients, retrier).setQueuePolicy(queue, eventSource);
    return true;
  }

  private void addBucketRule(QueueEventSource eventSource) throws IOException {
    if (eventSource.usesEventBridge()) {
      // Emulators do not return this setting, so it is not verified. The next check restores it if
      // needed.
      createBucketEditor()
          .writeRulesUnless(
              rules -> rules.containsSource(eventSource), rules -> rules.withSource(eventSource));
      return;
    }
    createBucketEditor()
        .updateRules(
            rules -> rules.containsSource(eventSource),
            rules -> {
              ProvisioningValidator.checkRuleCanBeAdded(
                  rules.withoutStream(eventSource.streamId()), directory);
              return rules.withSource(eventSource);
            });
  }

  private boolean usesEventBridge() {
    return options.get(AwsOptions.USE_EVENT_BRIDGE);
  }

  private BucketNotificationEditor createBucketEditor() {
    return new BucketNotificationEditor(clients, retrier, directory.authority());
  }
}
