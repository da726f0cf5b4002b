package dev.longshore.azure;

import com.fasterxml.jackson.databind.JsonNode;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.AzureOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Manages the Event Grid subscriptions of managed queues. Each has the name of its queue. */
final class EventSubscriptionAdmin {
  private static final String MANAGED_LABEL = "longshore";
  private static final Pattern SUBJECT =
      Pattern.compile("/blobServices/default/containers/([^/]+)/blobs/(.*)", Pattern.DOTALL);
  private static final List<String> EVENT_TYPES =
      List.of(
          "Microsoft.Storage.BlobCreated",
          "Microsoft.Storage.BlobRenamed",
          "Microsoft.Storage.DirectoryRenamed");
  private static final String ABSENT = "Absent";
  private static final String SUCCEEDED = "Succeeded";
  private static final Set<String> PENDING_STATES = Set.of("Creating", "Updating", "Deleting");
  private static final Duration OPERATION_TIMEOUT = Duration.ofMinutes(10);
  private static final Duration VISIBILITY_TIMEOUT = Duration.ofMinutes(1);
  private static final int UNLIMITED_TTL = -1;

  private final ResourceManagerClient manager;
  private final String host;

  /** {@code host} is the account's host name as written in paths. */
  EventSubscriptionAdmin(Options options, String host) throws IOException {
    this.manager =
        new ResourceManagerClient(options, new ContainerAuthority("", host).getAccountName());
    this.host = host;
  }

  String getResourceId(String name) {
    return manager.getSubscriptionId(name);
  }

  /**
   * Throws if the queue's account has a firewall. Event Grid then delivers only through a system
   * topic's managed identity, and a subscription without one would silently receive nothing.
   */
  void checkQueueAccountIsReachable(String queueAccount) throws IOException {
    JsonNode properties = manager.readAccountProperties(queueAccount);
    if (properties.at("/networkAcls/defaultAction").asText().equalsIgnoreCase("Deny")
        || !properties.path("publicNetworkAccess").asText("Enabled").equalsIgnoreCase("Enabled")) {
      throw new CloudFilesException(
          ErrorCode.CF_EVENT_GRID_CREATION_FAILED,
          ("Cannot set up notifications: the storage account %s restricts network access, so Event Grid can deliver to"
                  + " its queues only with a managed identity. Create a queue and an event subscription that delivers with the system"
                  + " topic's system-assigned identity, give that identity the role Storage Queue Data Message Sender, allow trusted"
                  + " Azure services through the firewall, and set %s. Or set %s to false.")
              .formatted(
                  queueAccount, AzureOptions.QUEUE_NAME, NotificationOptions.USE_NOTIFICATIONS));
    }
  }

  /** Returns whether the subscription was created or updated. */
  boolean ensureSubscription(String name, String streamId, Location directory, String queueAccount)
      throws IOException {
    // Without a trailing slash, which the subject of a rename to this directory lacks.
    String subject =
        "/blobServices/default/containers/%s/blobs/%s"
            .formatted(
                ContainerAuthority.of(directory).name(), directory.key().replaceFirst("/$", ""));
    Optional<JsonNode> found = manager.getSubscription(name);
    if (found.filter(existing -> isCurrent(existing, name, subject)).isPresent()) {
      return false;
    }
    if (PENDING_STATES.contains(getState(found))) {
      awaitFinalState(name);
    }
    Map<String, Object> queue =
        Map.of(
            "resourceId", manager.getAccountId(queueAccount),
            "queueName", name,
            "queueMessageTimeToLiveInSeconds", UNLIMITED_TTL);
    Map<String, Object> filter =
        Map.of(
            "subjectBeginsWith", subject,
            "isSubjectCaseSensitive", true,
            "includedEventTypes", EVENT_TYPES);
    manager.putSubscription(
        name,
        Map.of(
            "destination",
            Map.of("endpointType", "StorageQueue", "properties", queue),
            "filter",
            filter,
            "labels",
            List.of(MANAGED_LABEL, streamId),
            "eventDeliverySchema",
            "EventGridSchema"));
    // Creation is asynchronous, so the subscription may not be readable immediately.
    OperationPoller.pollWhile(
        Optional<JsonNode>::isEmpty, VISIBILITY_TIMEOUT, () -> manager.getSubscription(name));
    String state = awaitFinalState(name);
    if (!state.equals(SUCCEEDED)) {
      throw new CloudFilesException(
          ErrorCode.CF_EVENT_GRID_CREATION_FAILED,
          "Cannot create the event subscription %s: its provisioning state is %s. The account's activity log has the cause."
              .formatted(getResourceId(name), state));
    }
    return true;
  }

  /** Returns the subscriptions that Longshore created, including those whose queue was deleted. */
  List<Provisioner.Resources> listManagedSubscriptions() throws IOException {
    List<Provisioner.Resources> found = new ArrayList<>();
    for (JsonNode subscription : manager.listSubscriptions()) {
      JsonNode labels = subscription.at("/properties/labels");
      Matcher subject =
          SUBJECT.matcher(subscription.at("/properties/filter/subjectBeginsWith").asText());
      if (labels.path(0).asText().equals(MANAGED_LABEL) && subject.matches()) {
        Location directory =
            new Location("abfss", subject.group(1) + "@" + host, subject.group(2)).toDirectory();
        found.add(
            new Provisioner.Resources(
                labels.path(1).asText(),
                directory.toString(),
                subscription.path("name").asText(),
                Map.of()));
      }
    }
    return found;
  }

  void deleteSubscription(String name) throws IOException {
    manager.deleteSubscription(name);
    String state = awaitFinalState(name);
    if (!state.equals(ABSENT)) {
      throw new IOException(
          "Cannot delete %s: its provisioning state is %s".formatted(getResourceId(name), state));
    }
  }

  private static boolean isCurrent(JsonNode subscription, String queue, String subject) {
    JsonNode properties = subscription.path("properties");
    Set<String> types = new HashSet<>();
    properties.at("/filter/includedEventTypes").forEach(type -> types.add(type.asText()));
    return getState(Optional.of(subscription)).equals(SUCCEEDED)
        && properties.at("/destination/properties/queueName").asText().equals(queue)
        && properties.at("/filter/subjectBeginsWith").asText().equals(subject)
        && types.containsAll(EVENT_TYPES);
  }

  private String awaitFinalState(String name) throws IOException {
    String state =
        OperationPoller.pollWhile(
            PENDING_STATES::contains,
            OPERATION_TIMEOUT,
            () -> getState(manager.getSubscription(name)));
    if (PENDING_STATES.contains(state)) {
      throw new IOException(
          "The event subscription %s is still in state %s after %d minutes"
              .formatted(getResourceId(name), state, OPERATION_TIMEOUT.toMinutes()));
    }
    return state;
  }

  private static String getState(Optional<JsonNode> subscription) {
    return subscription
        .map(found -> found.at("/properties/provisioningState").asText())
        .orElse(ABSENT);
  }
}
