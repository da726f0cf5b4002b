package dev.longshore.azure;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.Context;
import com.microsoft.aad.msal4j.ClientCredentialFactory;
import com.microsoft.aad.msal4j.ClientCredentialParameters;
import com.microsoft.aad.msal4j.ConfidentialClientApplication;
import com.microsoft.aad.msal4j.IHttpResponse;
import com.microsoft.aad.msal4j.MsalException;
import com.microsoft.aad.msal4j.MsalServiceException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import dev.longshore.core.options.AzureOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;
import java.net.URI;
import java.util.Objects;
import java.util.Set;

/** Supplies a service principal's OAuth tokens for one resource. MSAL caches and renews them. */
final class ServicePrincipalTokenSupplier implements Futures.IoSupplier<String> {
  private final HttpPipeline pipeline = AzureHttpClient.createPipeline();
  private final String authorityHost;
  private final ConfidentialClientApplication application;
  private final ClientCredentialParameters parameters;

  ServicePrincipalTokenSupplier(Options options, String resource) throws IOException {
    authorityHost = options.get(AzureOptions.AUTHORITY_HOST);
    String tenant = JsonHttpClient.encodeUrlComponent(options.get(AzureOptions.TENANT_ID));
    application =
        ConfidentialClientApplication.builder(
                options.get(AzureOptions.CLIENT_ID),
                ClientCredentialFactory.createFromSecret(options.get(AzureOptions.CLIENT_SECRET)))
            // MSAL requires HTTPS, and its cache misses if there is a port. sendRequest restores
            // both.
            .authority("https://%s/%s".formatted(URI.create(authorityHost).getHost(), tenant))
            .instanceDiscovery(false)
            .disableInternalRetries()
            .httpClient(this::sendRequest)
            .executorService(Futures.createThreadPool("azure-token", 1))
            .build();
    parameters = ClientCredentialParameters.builder(Set.of(resource + "/.default")).build();
  }

  @Override
  public String get() throws IOException {
    String action = "authenticate as the service principal " + application.clientId();
    try {
      return Futures.awaitResult(application.acquireToken(parameters)).accessToken();
    } catch (MsalServiceException e) {
      HttpStatusException error =
          new HttpStatusException(
              action,
              Objects.requireNonNullElse(e.statusCode(), 0),
              Objects.toString(e.errorCode(), ""),
              Objects.toString(e.getMessage(), ""));
      if (error.getStatusCode() == 400 || error.getStatusCode() == 401) {
        throw error.withRemedy(
            ErrorCode.CF_INVALID_CREDENTIALS,
            "Check %s, %s and %s."
                .formatted(
                    AzureOptions.TENANT_ID, AzureOptions.CLIENT_ID, AzureOptions.CLIENT_SECRET));
      }
      throw error;
    } catch (MsalException e) {
      throw new IOException("Cannot %s: %s".formatted(action, e.getMessage()), e);
    }
  }

  /** Uses the shared HTTP client and retries, and sends the secret only to the configured host. */
  private IHttpResponse sendRequest(com.microsoft.aad.msal4j.HttpRequest tokenRequest) {
    HttpRequest request =
        new HttpRequest(
                HttpMethod.valueOf(tokenRequest.httpMethod().name()),
                URI.create(authorityHost).resolve(tokenRequest.url().getFile()).toString())
            .setBody(Objects.toString(tokenRequest.body(), ""));
    tokenRequest
        .headers()
        .forEach((name, value) -> request.setHeader(HttpHeaderName.fromString(name), value));
    request.setHeader(HttpHeaderName.CONTENT_TYPE, "application/x-www-form-urlencoded");
    try (HttpResponse response = pipeline.sendSync(request, Context.NONE)) {
      return new com.microsoft.aad.msal4j.HttpResponse()
          .statusCode(response.getStatusCode())
          .body(Objects.toString(response.getBodyAsBinaryData(), ""));
    }
  }
}
