package dev.longshore.aws.provision;

import dev.longshore.aws.access.AwsClients;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;

/**
 * Deletes a stream's resources from the bucket downstream, so that no rule references a deleted
 * resource.
 */
record NotificationRemover(AwsClients clients, PropagationRetrier retrier, Options options) {
  void removeResources(ResourceInventory.Item item) throws IOException {
    removeEventSource(item.eventSource());
    if (item.queue().isPresent()) {
      new SqsQueueAdmin(clients, retrier).deleteQueue(item.queue().get());
    }
  }

  /** Deletes every resource upstream of the queue. */
  void removeEventSource(QueueEventSource eventSource) throws IOException {
    if (eventSource.usesEventBridge()) {
      new EventBridgeRules(clients, options).deleteRule(eventSource.sender());
      return;
    }
    try {
      new BucketNotificationEditor(clients, retrier, eventSource.directory().authority())
          .updateRules(
              rules -> rules.findRule(eventSource.streamId()).isEmpty(),
              rules -> rules.withoutStream(eventSource.streamId()));
    } catch (HttpStatusException e) {
      if (!e.hasErrorCode("NoSuchBucket")) {
        throw e;
      }
    }
    new SnsTopicAdmin(clients, options).deleteTopic(eventSource.sender());
  }
}
