package dev.longshore.gcp;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.notify.ResourceName;
import dev.longshore.core.options.GcpOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Provisions a topic, a subscription and a bucket notification per stream. A location without a
 * bucket selects the whole project, for listing and teardown only.
 */
final class GcpProvisioner implements Provisioner {
  private static final Logger LOG = LoggerFactory.getLogger(GcpProvisioner.class);
  private static final Pattern SUBSCRIPTION =
      Pattern.compile("(projects/[^/]+/subscriptions/)?[A-Za-z][\\w.~+%-]{2,254}");

  private final Location directory;
  private final GcsConnectorSettings connector;
  private final Options options;
  private @Nullable GoogleClientFactory clientFactory;

  GcpProvisioner(Location directory, Configuration hadoop, Options options) {
    this.directory = directory;
    this.connector = new GcsConnectorSettings(hadoop);
    this.options = options;
  }

  @Override
  public Optional<String> getConfiguredQueue() {
    return options.find(GcpOptions.SUBSCRIPTION);
  }

  /**
   * Creates the bucket notification last, because a topic without a subscription drops messages.
   */
  @Override
  public SetUpResult setUpResources(String streamId) throws IOException {
    String name =
        ResourceName.of(options.get(NotificationOptions.RESOURCE_PREFIX), streamId, directory);
    ResourceLabels.Owner owner = new ResourceLabels.Owner(streamId, directory);
    Map<String, String> labels =
        ResourceLabels.of(owner, options.getByPrefix(NotificationOptions.RESOURCE_TAG));
    PubSubAdmin pubSubAdmin = createPubSubAdmin();
    BucketNotificationAdmin notifications = createNotificationAdmin(directory);
    boolean hadNotification = notifications.publishesToTopic(pubSubAdmin.getTopicPath(name));
    if (!hadNotification) {
      notifications.checkNotificationLimit();
    }
    boolean changed = pubSubAdmin.ensureTopic(name, labels);
    changed |= pubSubAdmin.ensurePublisher(name, notifications.getServiceAgent());
    changed |= pubSubAdmin.ensureSubscription(name, labels);
    if (!hadNotification) {
      notifications.createNotification(pubSubAdmin.getTopicPath(name));
    }
    return new SetUpResult(toResources(pubSubAdmin, name, owner), changed || !hadNotification);
  }

  @Override
  public EventQueue openQueue(String queue) throws IOException {
    if (!SUBSCRIPTION.matcher(queue).matches()) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_OPTION_VALUE,
          "Cannot use '%s' for %s: it must be NAME or projects/PROJECT/subscriptions/NAME."
              .formatted(queue, GcpOptions.SUBSCRIPTION));
    }
    return new PubSubQueue(
        getClientFactory().createPubSubClient(options.get(GcpOptions.PUBSUB_ENDPOINT)),
        queue.contains("/") ? queue : createPubSubAdmin().getSubscriptionPath(queue));
  }

  @Override
  public boolean isPublishing() throws IOException {
    try {
      return createNotificationAdmin(directory).coversDirectory();
    } catch (CloudFilesException e) {
      LOG.debug("Cannot read the bucket notifications for {}", directory, e);
      return true;
    }
  }

  @Override
  public List<Resources> listResources() throws IOException {
    PubSubAdmin pubSubAdmin = createPubSubAdmin();
    return pubSubAdmin.listManagedResources().entrySet().stream()
        .filter(managed ->
            directory.authority().isEmpty() || directory.contains(managed.getValue().directory()))
        .map(managed -> toResources(pubSubAdmin, managed.getKey(), managed.getValue()))
        .toList();
  }

  /** Deletes the topic last, so that its labels identify the resources left by a crash. */
  @Override
  public List<Resources> tearDownResources(String streamId) throws IOException {
    List<Resources> managed =
        listResources().stream().filter(r -> r.streamId().equals(streamId)).toList();
    PubSubAdmin pubSubAdmin = createPubSubAdmin();
    for (Resources resources : managed) {
      String name = Keys.getName(resources.queue());
      createNotificationAdmin(Location.parse(resources.path()))
          .deleteNotifications(pubSubAdmin.getTopicPath(name));
      pubSubAdmin.deleteResources(name);
    }
    return managed;
  }

  /** Twice the documented 30 seconds. */
  @Override
  public Duration getPropagationDelay() {
    return Duration.ofMinutes(1);
  }

  @Override
  public void close() {}

  private static Resources toResources(
      PubSubAdmin pubSubAdmin, String name, ResourceLabels.Owner owner) {
    return new Resources(
        owner.streamId(),
        owner.directory().toString(),
        pubSubAdmin.getSubscriptionPath(name),
        Map.of(
            "bucketName", owner.directory().authority(), "topic", pubSubAdmin.getTopicPath(name)));
  }

  private PubSubAdmin createPubSubAdmin() throws IOException {
    return new PubSubAdmin(
        getClientFactory().createPubSubClient(options.get(GcpOptions.PUBSUB_ENDPOINT)),
        getProjectId());
  }

  private BucketNotificationAdmin createNotificationAdmin(Location notifiedDirectory)
      throws IOException {
    return new BucketNotificationAdmin(
        getClientFactory().createStorageClient(connector.getRootUrl()), notifiedDirectory);
  }

  private String getProjectId() throws IOException {
    return options
        .find(GcpOptions.PROJECT_ID)
        .or(connector::findProjectId)
        .or(getClientFactory()::findProjectId)
        .orElseGet(() -> options.get(GcpOptions.PROJECT_ID));
  }

  private synchronized GoogleClientFactory getClientFactory() throws IOException {
    if (clientFactory == null) {
      clientFactory = createClientFactory();
    }
    return clientFactory;
  }

  private GoogleClientFactory createClientFactory() throws IOException {
    Optional<String> email = options.find(GcpOptions.CLIENT_EMAIL);
    Optional<String> key = options.find(GcpOptions.PRIVATE_KEY);
    String remedy =
        "Set both %s and %s.".formatted(GcpOptions.CLIENT_EMAIL, GcpOptions.PRIVATE_KEY);
    if (email.isPresent() != key.isPresent()) {
      throw GcsConnectorSettings.createAuthException(remedy);
    }
    return email.isPresent()
        ? connector.fromServiceAccount(
            email.get(), options.find(GcpOptions.PRIVATE_KEY_ID).orElse(null), key.orElseThrow())
        : connector
            .findClientFactory()
            .orElseThrow(() -> GcsConnectorSettings.createAuthException(remedy));
  }
}
