package dev.longshore.azure;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import dev.longshore.core.store.HttpStatusException;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Determines whether a storage account has a hierarchical namespace. */
record NamespaceDetector(
    Location root, BlobContainerClient container, AzureConnectorSettings settings) {
  private static final Logger LOG = LoggerFactory.getLogger(NamespaceDetector.class);
  private static final HttpHeaderName IS_HIERARCHICAL =
      HttpHeaderName.fromString("x-ms-is-hns-enabled");

  /** Returns empty if neither the service nor the configuration gives the namespace type. */
  Optional<BlobKeyOrder> detectKeyOrder() throws IOException {
    Optional<Boolean> isHierarchical = readAccountInformation().or(settings::isHierarchical);
    return (isHierarchical.isPresent() ? isHierarchical : probeRootAcl())
        .map(hierarchical -> hierarchical ? BlobKeyOrder.HIERARCHICAL : BlobKeyOrder.FLAT);
  }

  /** Returns empty if the request is denied, as it is for the built-in data roles. */
  private Optional<Boolean> readAccountInformation() throws IOException {
    try {
      // The SDK omits this header from the container's account information object.
      return Optional.of(
          AzureErrors.executeRequest(
              "get the account information of " + root,
              () ->
                  Boolean.parseBoolean(
                      container
                          .getAccountInfoWithResponse(null, Context.NONE)
                          .getHeaders()
                          .getValue(IS_HIERARCHICAL))));
    } catch (HttpStatusException e) {
      if (e.getStatusCode() == 400 || e.getStatusCode() == 403) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Like the ABFS connector, requests the root ACL, which only a hierarchical namespace has. */
  private Optional<Boolean> probeRootAcl() throws InterruptedIOException {
    String action = "get the root ACL of " + root;
    String url =
        "%s/%s/?action=getAccessControl"
            .formatted(settings.getEndpoint("dfs"), container.getBlobContainerName());
    HttpRequest request =
        AzureHttpClient.createStorageRequest(HttpMethod.HEAD, url, container.getServiceVersion());
    try (HttpResponse response =
        AzureErrors.executeRequest(
            action, () -> container.getHttpPipeline().sendSync(request, Context.NONE))) {
      if (response.getStatusCode() == 200) {
        return Optional.of(true);
      }
      HttpStatusException error = AzureErrors.toException(action, response);
      // The second code is returned by a flat account with soft delete enabled.
      if (error.hasErrorCode("HierarchicalNamespaceNotEnabled")
          || error.hasErrorCode("EndpointUnsupportedAccountFeatures")) {
        return Optional.of(false);
      }
      throw error;
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      LOG.warn(
          "Every poll of {} is a full listing until fs.azure.account.hns.enabled is set. {}",
          root,
          e.getMessage());
      return Optional.empty();
    }
  }
}
