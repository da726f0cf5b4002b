package dev.longshore.azure.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.longshore.core.store.Keys;
import dev.longshore.core.testing.LoopbackHttpServer;
import dev.longshore.core.testing.LoopbackHttpServer.Request;
import dev.longshore.core.testing.LoopbackHttpServer.Response;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A fake of Resource Manager's event subscription API that delivers events to Azurite queues. Each
 * change completes only after it has been polled.
 */
public final class FakeEventGrid implements AutoCloseable {
  static final String ACCOUNT_ID =
      "/subscriptions/azure-1/resourceGroups/docks/providers/Microsoft.Storage/storageAccounts/"
          + Azurite.ACCOUNT;
  private static final String COLLECTION =
      ACCOUNT_ID + "/providers/Microsoft.EventGrid/eventSubscriptions";
  private static final String STATE = "provisioningState";
  private static final int MAX_SUBSCRIPTIONS = 500;

  private final Azurite azurite;
  private final FakeEntraId tokenService = new FakeEntraId();
  private final NavigableMap<String, ObjectNode> subscriptions = new ConcurrentSkipListMap<>();
  private final Set<String> deniedMethods = ConcurrentHashMap.newKeySet();
  private final List<String> methods = new CopyOnWriteArrayList<>();
  private final Set<String> invisibleSubscriptions = ConcurrentHashMap.newKeySet();
  private final ObjectNode accountProperties =
      LoopbackHttpServer.JSON.createObjectNode().put("publicNetworkAccess", "Enabled");
  private volatile boolean isAccountWritable = true;
  private final LoopbackHttpServer server = new LoopbackHttpServer(this::handleRequest);

  public FakeEventGrid(Azurite azurite) {
    this.azurite = azurite;
  }

  /** The options for automatic set-up. */
  public Map<String, String> getOptions() {
    return Map.ofEntries(
        Map.entry("cloudFiles.subscriptionId", "azure-1"),
        Map.entry("cloudFiles.resourceGroup", "docks"),
        Map.entry("cloudFiles.tenantId", FakeEntraId.TENANT),
        Map.entry("cloudFiles.clientId", FakeEntraId.CLIENT),
        Map.entry("cloudFiles.clientSecret", FakeEntraId.SECRET),
        Map.entry("cloudFiles.connectionString", azurite.getConnectionString()),
        Map.entry("cloudFiles.authorityHost", getUrl()),
        Map.entry("cloudFiles.managementEndpoint", getUrl()));
  }

  public String getUrl() {
    return server.getUrl();
  }

  public FakeEntraId getTokenService() {
    return tokenService;
  }

  /** Returns the mutable properties of each subscription, keyed by name. */
  public Map<String, ObjectNode> getSubscriptions() {
    return subscriptions;
  }

  /** Returns the mutable properties of the storage account resource. */
  public ObjectNode getAccountProperties() {
    return accountProperties;
  }

  /** Sets whether the caller has write access to the account of the destination queue. */
  public void setAccountWritable(boolean isWritable) {
    isAccountWritable = isWritable;
  }

  public Set<String> getDeniedMethods() {
    return deniedMethods;
  }

  /** Returns the HTTP method of each request so far. */
  public List<String> getRequestMethods() {
    return methods;
  }

  /** Writes a blob and publishes its event. */
  public void uploadBlob(AzuriteContainer container, String key, String content) {
    String etag = container.putBlob(key, content).replace("\"", "");
    publishEvent(
        StorageEvent.ofCreation(
            container.getName(), key, "PutBlob", content.getBytes(UTF_8).length, etag));
  }

  /** Events for a deleted queue are dropped. */
  public void publishEvent(StorageEvent event) {
    for (ObjectNode subscription : subscriptions.values()) {
      JsonNode filter = subscription.path("filter");
      String start = filter.path("subjectBeginsWith").asText();
      boolean ignoresCase = !filter.path("isSubjectCaseSensitive").asBoolean();
      if (subscription.path(STATE).asText().equals("Succeeded")
          && !hasFirewall()
          && event.getSubject().regionMatches(ignoresCase, 0, start, 0, start.length())
          && filter.path("includedEventTypes").toString().contains(event.type())
          && getDestinationQueue(subscription).exists()) {
        getDestinationQueue(subscription)
            .sendMessage(StorageEvent.encodeBase64(event.toEventGridJson()));
      }
    }
  }

  @Override
  public void close() {
    server.close();
  }

  private synchronized Response handleRequest(Request request) throws IOException {
    if (request.path().endsWith("/token")) {
      return tokenService.issueToken(request);
    }
    methods.add(request.method());
    if (!tokenService.isAuthorized(request, getUrl())) {
      return createError(401, "InvalidAuthenticationTokenAudience");
    } else if (request.getParameter("api-version").isEmpty()) {
      return createError(400, "MissingApiVersionParameter");
    } else if (request.path().equals(ACCOUNT_ID)) {
      return Response.ofJson(200, Map.of("properties", accountProperties));
    } else if (!request.path().startsWith(COLLECTION)) {
      return createError(404, "ResourceGroupNotFound");
    } else if (deniedMethods.contains(request.method())) {
      return createError(403, "AuthorizationFailed");
    } else if (request.path().equals(COLLECTION)) {
      return listSubscriptions(request);
    }
    String name = Keys.getName(request.path());
    return switch (request.method()) {
      case "PUT" -> putSubscription(name, (ObjectNode) request.parseJson().path("properties"));
      case "DELETE" -> deleteSubscription(name);
      default -> getSubscription(name);
    };
  }

  private Response putSubscription(String name, ObjectNode properties) {
    if (!name.matches("[a-zA-Z0-9-]{3,64}")
        || !properties.at("/destination/endpointType").asText().equals("StorageQueue")
        || !properties.at("/destination/properties/resourceId").asText().equals(ACCOUNT_ID)) {
      return createError(400, "InvalidRequest");
    } else if (!isAccountWritable) {
      return createError(403, "LinkedAuthorizationFailed");
    } else if (!subscriptions.containsKey(name) && subscriptions.size() >= MAX_SUBSCRIPTIONS) {
      return createError(400, "QuotaExceeded");
    }
    if (subscriptions.put(name, properties.put(STATE, "Creating")) == null) {
      invisibleSubscriptions.add(name);
    }
    return Response.ofJson(201, toResource(name));
  }

  private Response deleteSubscription(String name) {
    ObjectNode properties = subscriptions.get(name);
    if (properties == null) {
      return Response.ofStatus(204);
    }
    properties.put(STATE, "Deleting");
    return Response.ofStatus(202);
  }

  private Response getSubscription(String name) {
    ObjectNode properties = subscriptions.get(name);
    // The first read after creation fails, which the API does not rule out.
    if (properties == null || invisibleSubscriptions.remove(name)) {
      return createError(404, "ResourceNotFound");
    }
    Response response = Response.ofJson(200, toResource(name));
    String state = properties.path(STATE).asText();
    if (state.equals("Creating")) {
      properties.put(STATE, getDestinationQueue(properties).exists() ? "Succeeded" : "Failed");
    } else if (state.equals("Deleting")) {
      subscriptions.remove(name);
    }
    return response;
  }

  /** Returns one resource per page. */
  private Response listSubscriptions(Request request) {
    String next = subscriptions.higherKey(request.getParameter("$skiptoken"));
    if (next == null) {
      return Response.ofJson(200, Map.of("value", List.of()));
    }
    String link =
        "%s%s?api-version=%s&$skiptoken=%s"
            .formatted(getUrl(), COLLECTION, request.getParameter("api-version"), next);
    return Response.ofJson(200, Map.of("value", List.of(toResource(next)), "nextLink", link));
  }

  private Map<String, Object> toResource(String name) {
    return Map.of(
        "id", COLLECTION + "/" + name, "name", name, "properties", subscriptions.get(name));
  }

  private AzuriteQueue getDestinationQueue(JsonNode properties) {
    return azurite.getQueue(properties.at("/destination/properties/queueName").asText());
  }

  private static Response createError(int status, String code) {
    return Response.ofJson(
        status, Map.of("error", Map.of("code", code, "message", "Request failed.")));
  }

  private boolean hasFirewall() {
    return accountProperties.at("/networkAcls/defaultAction").asText().equals("Deny")
        || !accountProperties.path("publicNetworkAccess").asText().equals("Enabled");
  }
}
