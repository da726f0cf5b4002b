package dev.longshore.azure;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.fasterxml.jackson.databind.JsonNode;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.AzureOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The Azure Resource Manager API for one storage account and its event subscriptions. */
final class ResourceManagerClient {
  private static final String VERSION = "api-version=2022-06-15";
  private static final String STORAGE_VERSION = "api-version=2023-05-01";
  private static final String ALL = "*";

  private final JsonHttpClient httpClient;
  private final String endpoint;
  private final String resourceGroupId;
  private final String account;

  ResourceManagerClient(Options options, String account) throws IOException {
    this.account = account;
    this.endpoint = options.get(AzureOptions.MANAGEMENT_ENDPOINT);
    this.resourceGroupId =
        "/subscriptions/%s/resourceGroups/%s"
            .formatted(
                JsonHttpClient.encodeUrlComponent(options.get(AzureOptions.SUBSCRIPTION_ID)),
                JsonHttpClient.encodeUrlComponent(options.get(AzureOptions.RESOURCE_GROUP)));
    this.httpClient =
        new JsonHttpClient(
            new BearerTokenPolicy(new ServicePrincipalTokenSupplier(options, endpoint)));
  }

  /** Returns the resource id of a storage account in the same resource group. */
  String getAccountId(String name) {
    return resourceGroupId
        + "/providers/Microsoft.Storage/storageAccounts/"
        + JsonHttpClient.encodeUrlComponent(name);
  }

  /** Returns the properties of a storage account, or a missing node if they cannot be read. */
  JsonNode readAccountProperties(String name) throws IOException {
    HttpRequest request =
        new HttpRequest(HttpMethod.GET, endpoint + getAccountId(name) + "?" + STORAGE_VERSION);
    return httpClient
        .sendRequest("read the storage account " + name, request)
        .body()
        .path("properties");
  }

  String getSubscriptionId(String name) {
    return getCollectionPath() + "/" + JsonHttpClient.encodeUrlComponent(name);
  }

  Optional<JsonNode> getSubscription(String name) throws IOException {
    return sendRequest("read", name, new HttpRequest(HttpMethod.GET, getUrl(name)));
  }

  void putSubscription(String name, Map<String, Object> properties) throws IOException {
    sendRequest(
        "write",
        name,
        new HttpRequest(HttpMethod.PUT, getUrl(name))
            .setHeader(HttpHeaderName.CONTENT_TYPE, "application/json")
            .setBody(JsonHttpClient.JSON.writeValueAsBytes(Map.of("properties", properties))));
  }

  void deleteSubscription(String name) throws IOException {
    sendRequest("delete", name, new HttpRequest(HttpMethod.DELETE, getUrl(name)));
  }

  List<JsonNode> listSubscriptions() throws IOException {
    List<JsonNode> all = new ArrayList<>();
    String query = VERSION;
    while (query != null) {
      HttpRequest request =
          new HttpRequest(HttpMethod.GET, endpoint + getCollectionPath() + "?" + query);
      JsonNode page = sendRequest("read", ALL, request).orElseThrow();
      page.path("value").forEach(all::add);
      // Only the query of nextLink is used, so that the token is never sent to another host.
      query = URI.create(page.path("nextLink").asText("")).getRawQuery();
    }
    return all;
  }

  private String getCollectionPath() {
    return getAccountId(account) + "/providers/Microsoft.EventGrid/eventSubscriptions";
  }

  private String getUrl(String name) {
    return endpoint + getSubscriptionId(name) + "?" + VERSION;
  }

  /** Returns empty if the event subscription does not exist. */
  private Optional<JsonNode> sendRequest(String verb, String name, HttpRequest request)
      throws IOException {
    String action = "%s the event subscription %s of the account %s".formatted(verb, name, account);
    JsonHttpClient.JsonResponse response = httpClient.sendRequest(action, request);
    if (response.isSuccess()) {
      return Optional.of(response.body());
    } else if (response.status() == 404
        && request.getHttpMethod() != HttpMethod.PUT
        && !name.equals(ALL)) {
      return Optional.empty();
    }
    JsonNode error = response.body().path("error");
    HttpStatusException exception =
        new HttpStatusException(
            action, response.status(), error.path("code").asText(), error.path("message").asText());
    if (response.status() == 403) {
      throw exception.withRemedy(
          ErrorCode.CF_EVENT_GRID_AUTH_ERROR,
          ("Grant the service principal two roles on the storage account: EventGrid EventSubscription Contributor"
                  + " (for Microsoft.EventGrid/eventSubscriptions/%s) and Storage Account Contributor (for write access to the"
                  + " destination queue's account). Or set %s to an existing queue.")
              .formatted(verb, AzureOptions.QUEUE_NAME));
    } else if (response.status() == 400
        || response.status() == 404
        || exception.hasErrorCode("MissingSubscriptionRegistration")) {
      throw exception.withRemedy(
          response.status() == 404
              ? ErrorCode.CF_EVENT_GRID_NOT_FOUND_ERROR
              : ErrorCode.CF_EVENT_GRID_CREATION_FAILED,
          "Check %s and %s, and that the provider Microsoft.EventGrid is registered."
              .formatted(AzureOptions.SUBSCRIPTION_ID, AzureOptions.RESOURCE_GROUP));
    }
    throw exception;
  }
}
