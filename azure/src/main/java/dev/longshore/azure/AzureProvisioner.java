package dev.longshore.azure;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.notify.ResourceName;
import dev.longshore.core.options.AzureOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Option;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.HttpStatusException;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Provisions a storage queue and an Event Grid subscription per stream. A location without an
 * authority selects the connection string's whole account, for listing and teardown only.
 */
final class AzureProvisioner implements Provisioner {
  private static final Logger LOG = LoggerFactory.getLogger(AzureProvisioner.class);
  private static final List<Option<String>> MANAGEMENT_OPTIONS =
      List.of(
          AzureOptions.SUBSCRIPTION_ID,
          AzureOptions.RESOURCE_GROUP,
          AzureOptions.TENANT_ID,
          AzureOptions.CLIENT_ID,
          AzureOptions.CLIENT_SECRET);

  private final Location directory;
  private final Configuration hadoop;
  private final Options options;
  private @Nullable StorageQueueAdmin queues;
  private @Nullable EventSubscriptionAdmin subscriptions;
  private volatile boolean isAccountChecked;

  AzureProvisioner(Location directory, Configuration hadoop, Options options) {
    this.directory = directory;
    this.hadoop = hadoop;
    this.options = options;
  }

  @Override
  public Optional<String> getConfiguredQueue() {
    return options.find(AzureOptions.QUEUE_NAME);
  }

  @Override
  public SetUpResult setUpResources(String streamId) throws IOException {
    String name =
        ResourceName.of(options.get(NotificationOptions.RESOURCE_PREFIX), streamId, directory);
    Resources resources = addDetails(new Resources(streamId, directory.toString(), name, Map.of()));
    checkConflicts();
    boolean isQueueNew =
        getQueueAdmin()
            .ensureQueue(resources, options.getByPrefix(NotificationOptions.RESOURCE_TAG));
    try {
      boolean isSubscriptionNew =
          getSubscriptionAdmin()
              .ensureSubscription(name, streamId, directory, getQueueAdmin().getAccountName());
      return new SetUpResult(resources, isQueueNew || isSubscriptionNew);
    } catch (CloudFilesException e) {
      if (isQueueNew) {
        rollBackSetUp(name);
      }
      throw e;
    }
  }

  /** Deletes a new queue and any failed subscription. */
  private void rollBackSetUp(String name) throws IOException {
    try {
      getSubscriptionAdmin().deleteSubscription(name);
    } catch (CloudFilesException e) {
      LOG.debug("Cannot delete the event subscription {}", name, e);
    }
    try {
      getQueueAdmin().deleteQueue(name);
    } catch (CloudFilesException | HttpStatusException e) {
      LOG.warn("Cannot delete the queue {} of a failed set-up: {}", name, e.getMessage());
    }
  }

  @Override
  public void checkConflicts() throws IOException {
    if (!isAccountChecked && getConfiguredQueue().isEmpty()) {
      getSubscriptionAdmin().checkQueueAccountIsReachable(getQueueAdmin().getAccountName());
      isAccountChecked = true;
    }
  }

  @Override
  public EventQueue openQueue(String queue) throws IOException {
    return getQueueAdmin().openQueue(queue);
  }

  @Override
  public List<Resources> listResources() throws IOException {
    Map<String, Resources> byName = new TreeMap<>();
    getSubscriptionAdmin()
        .listManagedSubscriptions()
        .forEach(found -> byName.put(found.queue(), found));
    getQueueAdmin().listManagedQueues().forEach(found -> byName.put(found.queue(), found));
    List<Resources> matching = new ArrayList<>();
    for (Resources found : byName.values()) {
      if (directory.authority().isEmpty() || directory.contains(Location.parse(found.path()))) {
        matching.add(addDetails(found));
      }
    }
    return matching;
  }

  @Override
  public List<Resources> tearDownResources(String streamId) throws IOException {
    List<Resources> streamResources =
        listResources().stream().filter(r -> r.streamId().equals(streamId)).toList();
    for (Resources resources : streamResources) {
      getSubscriptionAdmin().deleteSubscription(resources.queue());
      getQueueAdmin().deleteQueue(resources.queue());
    }
    return streamResources;
  }

  /** An overestimate only delays one backfill listing. */
  @Override
  public Duration getPropagationDelay() {
    return Duration.ofMinutes(5);
  }

  @Override
  public void close() {}

  private Resources addDetails(Resources resources) throws IOException {
    ContainerAuthority container = ContainerAuthority.of(Location.parse(resources.path()));
    return new Resources(
        resources.streamId(),
        resources.path(),
        resources.queue(),
        Map.of(
            "storageAccount", container.getAccountName(),
            "container", container.name(),
            "eventSubscriptionId", getSubscriptionAdmin().getResourceId(resources.queue())));
  }

  private synchronized StorageQueueAdmin getQueueAdmin() throws IOException {
    if (queues == null) {
      queues = StorageQueueAdmin.createAdmin(directory, hadoop, options);
    }
    return queues;
  }

  private synchronized EventSubscriptionAdmin getSubscriptionAdmin() throws IOException {
    if (subscriptions == null) {
      List<Option<String>> missing =
          MANAGEMENT_OPTIONS.stream().filter(option -> !options.isSet(option)).toList();
      if (!missing.isEmpty()) {
        throw new CloudFilesException(
            ErrorCode.CF_OPTION_REQUIRED,
            "Cannot manage notifications for %s. Set %s, or set %s to an existing queue."
                .formatted(directory, missing, AzureOptions.QUEUE_NAME));
      }
      subscriptions =
          new EventSubscriptionAdmin(
              options,
              directory.authority().isEmpty()
                  ? getQueueAdmin().getAccountName() + ".dfs.core.windows.net"
                  : ContainerAuthority.of(directory).host());
    }
    return subscriptions;
  }
}
