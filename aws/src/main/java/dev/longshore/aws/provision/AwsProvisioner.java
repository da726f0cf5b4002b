package dev.longshore.aws.provision;

import dev.longshore.aws.access.AwsClients;
import dev.longshore.aws.access.S3Connector;
import dev.longshore.aws.queue.QueueAttributes;
import dev.longshore.aws.queue.SqsQueue;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.AwsOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.HttpStatusException;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Provisions one SQS queue per stream, with an SNS topic or an EventBridge rule as its source. */
public final class AwsProvisioner implements Provisioner {
  private static final Logger LOG = LoggerFactory.getLogger(AwsProvisioner.class);
  private static final Pattern S3_OR_SNS = Pattern.compile(":(s3|sns):|\"(s3|sns)\\.amazonaws");

  private final AwsClients clients;
  private final PropagationRetrier retrier;
  private final Options options;
  private final Location directory;
  private boolean hadNotificationRule;

  AwsProvisioner(
      AwsClients clients, PropagationRetrier retrier, Options options, Location directory) {
    this.clients = clients;
    this.retrier = retrier;
    this.options = options;
    this.directory = new Location("s3", directory.authority(), directory.toDirectory().key());
  }

  /** Returns empty if the directory's S3 endpoint does not implement SQS. */
  public static Optional<Provisioner> createIfSupported(
      S3Connector connector, Options options, Location directory) throws IOException {
    AwsProvisioner provisioner =
        new AwsProvisioner(
            new AwsClients(connector, options), PropagationRetrier.DEFAULT, options, directory);
    boolean isUsable = false;
    try {
      isUsable = provisioner.supportsSqs();
      return isUsable ? Optional.of(provisioner) : Optional.empty();
    } finally {
      if (!isUsable) {
        provisioner.close();
      }
    }
  }

  /** Returns false for an S3-only endpoint, such as MinIO, which returns no SQS error code. */
  private boolean supportsSqs() throws IOException {
    try {
      if (clients.getEndpoints().isSqsEndpointInferred()) {
        new SqsQueueAdmin(clients, retrier)
            .findQueue(options.get(NotificationOptions.RESOURCE_PREFIX) + "-probe");
      }
      return true;
    } catch (HttpStatusException e) {
      LOG.debug("The endpoint of {} rejected an SQS request", directory, e);
      return !(e.hasErrorCode("") && Set.of(400, 404, 405, 501).contains(e.getStatusCode()));
    } catch (CloudFilesException denied) {
      return true;
    }
  }

  @Override
  public Optional<String> getConfiguredQueue() {
    return options.find(AwsOptions.QUEUE_URL).map(URI::toString);
  }

  @Override
  public SetUpResult setUpResources(String streamId) throws IOException {
    if (directory.authority().isEmpty()) {
      throw new CloudFilesException(
          ErrorCode.CF_SOURCE_DIRECTORY_PATH_REQUIRED,
          "Set the path option to the directory to set up notifications for.");
    }
    return new NotificationInstaller(clients, retrier, options, directory).setUpResources(streamId);
  }

  @Override
  public EventQueue openQueue(String queue) {
    return new SqsQueue(clients.getSqsClient(), queue);
  }

  /**
   * An application may also write to the queue, so a missing bucket rule is not always an error.
   */
  @Override
  public boolean isPublishing() throws IOException {
    if (options.isSet(NotificationOptions.PATH_REWRITES)) {
      return true;
    }
    try {
      BucketNotificationRules rules = readBucketRules();
      if (rules.sendsToEventBridge()
          || rules.listRules().stream().anyMatch(rule -> rule.overlapsDirectory(directory))) {
        hadNotificationRule = true;
        return true;
      }
      return !hadNotificationRule && !expectsEventsFromAws();
    } catch (CloudFilesException | HttpStatusException e) {
      LOG.debug("Cannot read the notification rules for {}", directory, e);
      return true;
    }
  }

  private boolean expectsEventsFromAws() throws IOException {
    String policy =
        QueueAttributes.findByUrl(clients.getSqsClient(), getConfiguredQueue().orElseThrow())
            .map(queue -> queue.getString("Policy"))
            .orElse("");
    // Emulators do not return the bucket's EventBridge configuration.
    return S3_OR_SNS.matcher(policy).find()
        || (policy.contains("events.amazonaws") && clients.getEndpoints().isAmazonS3());
  }

  @Override
  public List<Resources> listResources() throws IOException {
    return createInventory().listItems().stream().map(ResourceInventory.Item::toResources).toList();
  }

  @Override
  public List<Resources> tearDownResources(String streamId) throws IOException {
    Optional<ResourceInventory.Item> item = createInventory().findItem(streamId);
    if (item.isPresent()) {
      removeResources(item.get());
    }
    return item.map(ResourceInventory.Item::toResources).stream().toList();
  }

  /** The bucket rule is deleted first, after which a listing omits the remaining resources. */
  private void removeResources(ResourceInventory.Item item) throws IOException {
    LOG.info("Removing {}", item.toResources());
    try {
      new NotificationRemover(clients, retrier, options).removeResources(item);
    } catch (CloudFilesException | HttpStatusException e) {
      throw new CloudFilesException(
          ErrorCode.CF_TEARDOWN_INCOMPLETE,
          "Teardown is incomplete. Fix the following error, then tear down the stream %s of %s by its id: %s"
              .formatted(
                  item.eventSource().streamId(), item.eventSource().directory(), e.getMessage()),
          e);
    }
  }

  @Override
  public void checkConflicts() throws IOException {
    if (getConfiguredQueue().isEmpty() && !options.get(AwsOptions.USE_EVENT_BRIDGE)) {
      ProvisioningValidator.checkRuleCanBeAdded(readBucketRules(), directory);
    }
  }

  @Override
  public Duration getPropagationDelay() {
    return Duration.ofMinutes(6);
  }

  private BucketNotificationRules readBucketRules() throws IOException {
    return new BucketNotificationEditor(clients, retrier, directory.authority()).readRules();
  }

  private ResourceInventory createInventory() {
    return new ResourceInventory(clients, retrier, options, directory);
  }

  @Override
  public void close() {
    clients.close();
  }
}
