package dev.longshore.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.util.Context;
import com.azure.storage.queue.QueueClient;
import com.azure.storage.queue.QueueServiceClient;
import com.azure.storage.queue.QueueServiceClientBuilder;
import com.azure.storage.queue.QueueServiceVersion;
import com.azure.storage.queue.models.QueueItem;
import com.azure.storage.queue.models.QueuesSegmentOptions;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.AzureOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.retry.RetryPolicies;
import dev.longshore.core.store.HttpStatusException;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Manages the queues of one storage account. Managed queues store their stream id and path as
 * metadata.
 */
final class StorageQueueAdmin {
  private static final String PERMISSION_REMEDY =
      "Grant the role Storage Queue Data Contributor, or set a %s with access to the queue service."
          .formatted(AzureOptions.CONNECTION_STRING);

  private static final String STREAM_METADATA_KEY = "longshorestream";
  private static final String PATH_METADATA_KEY = "longshorepath";
  private static final Pattern QUEUE_NAME_PATTERN =
      Pattern.compile("(?=.{3,63}$)[a-z0-9]+(-[a-z0-9]+)*");

  private final QueueServiceClient service;

  private StorageQueueAdmin(QueueServiceClientBuilder builder) {
    this.service =
        builder
            .serviceVersion(QueueServiceVersion.V2026_02_06)
            .httpClient(AzureHttpClient.INSTANCE)
            .retryOptions(AzureHttpClient.RETRY_OPTIONS)
            .buildClient();
  }

  static StorageQueueAdmin createAdmin(Location directory, Configuration hadoop, Options options)
      throws IOException {
    if (options.isSet(AzureOptions.CONNECTION_STRING)) {
      return createAdmin(options.get(AzureOptions.CONNECTION_STRING));
    }
    AzureConnectorSettings connector = new AzureConnectorSettings(directory.withKey(""), hadoop);
    QueueServiceClientBuilder builder = new QueueServiceClientBuilder();
    if (options.isSet(AzureOptions.CLIENT_SECRET)) {
      return new StorageQueueAdmin(
          builder
              .endpoint(connector.getEndpoint("queue").replaceFirst("^http:", "https:"))
              .addPolicy(
                  new BearerTokenPolicy(
                      new ServicePrincipalTokenSupplier(options, "https://storage.azure.com"))));
    }
    StorageCredential credential =
        connector.findCredential().orElseThrow(() -> createMissingCredentialsException(directory));
    return new StorageQueueAdmin(
        builder.endpoint(connector.getEndpoint("queue")).addPolicy(credential.getSigningPolicy()));
  }

  private static StorageQueueAdmin createAdmin(String connectionString) {
    try {
      return new StorageQueueAdmin(
          new QueueServiceClientBuilder().connectionString(connectionString.strip()));
    } catch (RuntimeException e) {
      // The cause is omitted because it may contain the connection string.
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_CREDENTIALS,
          "Cannot use %s. It needs AccountName and AccountKey, or QueueEndpoint and"
                  .formatted(AzureOptions.CONNECTION_STRING)
              + " SharedAccessSignature.");
    }
  }

  String getAccountName() {
    return service.getAccountName();
  }

  EventQueue openQueue(String name) {
    if (!QUEUE_NAME_PATTERN.matcher(name).matches()) {
      // The value is omitted because it may be a URL with a SAS.
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_OPTION_VALUE,
          "%s must be a queue's bare name: 3 to 63 lower-case letters, digits and single hyphens."
              .formatted(AzureOptions.QUEUE_NAME));
    }
    return new StorageQueue(service.getQueueClient(name));
  }

  /** Returns whether the queue was created. */
  boolean ensureQueue(Provisioner.Resources owner, Map<String, String> tags) throws IOException {
    QueueClient queue = service.getQueueClient(owner.queue());
    // Uses a listing because the SDK logs an error for a request to a missing queue.
    if (listQueues(owner.queue()).stream()
        .map(QueueItem::getName)
        .anyMatch(owner.queue()::equals)) {
      return false;
    }
    Map<String, String> metadata = new HashMap<>();
    tags.forEach((key, value) -> metadata.put(toMetadataKey(key), URLEncoder.encode(value, UTF_8)));
    metadata.put(STREAM_METADATA_KEY, URLEncoder.encode(owner.streamId(), UTF_8));
    metadata.put(PATH_METADATA_KEY, URLEncoder.encode(owner.path(), UTF_8));
    // The name of a deleted queue stays unavailable for at least 30 seconds.
    RetryPolicies.callWithRetries(
        RetryPolicies.createBackoff(-1, Duration.ofMillis(250), Duration.ofSeconds(5))
            .withMaxDuration(Duration.ofMinutes(2))
            .handleIf(failure ->
                failure instanceof HttpStatusException e && e.hasErrorCode("QueueBeingDeleted"))
            .build(),
        () ->
            executeRequest(
                "create the queue " + owner.queue(),
                () -> queue.createWithResponse(metadata, null, Context.NONE)));
    return true;
  }

  /** Returns the queues that Longshore created, with any name prefix. */
  List<Provisioner.Resources> listManagedQueues() throws IOException {

    List<Provisioner.Resources> found = new ArrayList<>();
    for (QueueItem queue : listQueues(null)) {
      Map<String, String> metadata = Objects.requireNonNullElse(queue.getMetadata(), Map.of());
      String stream = metadata.get(STREAM_METADATA_KEY);
      String path = metadata.get(PATH_METADATA_KEY);
      if (stream != null && path != null) {
        found.add(
            new Provisioner.Resources(
                URLDecoder.decode(stream, UTF_8),
                URLDecoder.decode(path, UTF_8),
                queue.getName(),
                Map.of()));
      }
    }
    return found;
  }

  void deleteQueue(String name) throws IOException {
    executeRequest("delete the queue " + name, () -> service.getQueueClient(name).deleteIfExists());
  }

  private List<QueueItem> listQueues(@Nullable String prefix) throws IOException {
    QueuesSegmentOptions listOptions =
        new QueuesSegmentOptions().setPrefix(prefix).setIncludeMetadata(true);
    return executeRequest(
        "list the queues of " + getAccountName(),
        () -> service.listQueues(listOptions, null, Context.NONE).stream().toList());
  }

  private static String toMetadataKey(String tag) {
    return tag.replaceAll("\\W", "_").replaceFirst("^(?![A-Za-z_])", "_");
  }

  /** Executes a queue request, and adds the required role to a 403 error. */
  static <T> T executeRequest(String action, Futures.IoSupplier<T> request) throws IOException {
    try {
      return AzureErrors.executeRequest(action, request);
    } catch (HttpStatusException e) {
      if (e.getStatusCode() == 403) {
        throw e.withRemedy(ErrorCode.CF_PERMISSION_DENIED, PERMISSION_REMEDY);
      }
      throw e;
    }
  }

  private static CloudFilesException createMissingCredentialsException(Location directory) {
    return new CloudFilesException(
        ErrorCode.CF_OPTION_REQUIRED,
        "No credentials for the queues of %s. Set %s, or %s, %s and %s."
            .formatted(
                directory,
                AzureOptions.CONNECTION_STRING,
                AzureOptions.TENANT_ID,
                AzureOptions.CLIENT_ID,
                AzureOptions.CLIENT_SECRET));
  }
}
