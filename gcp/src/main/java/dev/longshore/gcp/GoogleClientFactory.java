package dev.longshore.gcp;

import com.google.api.client.http.HttpBackOffIOExceptionHandler;
import com.google.api.client.http.HttpBackOffUnsuccessfulResponseHandler;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.HttpUnsuccessfulResponseHandler;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.client.util.BackOff;
import com.google.api.client.util.ExponentialBackOff;
import com.google.api.services.pubsub.Pubsub;
import com.google.api.services.storage.Storage;
import com.google.auth.http.HttpCredentialsAdapter;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Creates Google REST clients for one credential, with the client library's retries. */
final class GoogleClientFactory {
  static final GoogleClientFactory ANONYMOUS = new GoogleClientFactory(null);

  private static final HttpTransport HTTP = new NetHttpTransport();
  private static final String APPLICATION = "Longshore";
  private static final int MAX_RETRIES = 8;
  private static final Duration STORAGE_TIMEOUT = Duration.ofMinutes(1);

  /** Exceeds the time for which Pub/Sub holds a pull open on an empty subscription. */
  private static final Duration PUBSUB_TIMEOUT = Duration.ofMinutes(2);

  private final @Nullable GoogleCredentials credentials;

  private GoogleClientFactory(@Nullable GoogleCredentials credentials) {
    this.credentials = credentials;
  }

  static GoogleClientFactory of(GoogleCredentials credentials) {
    return new GoogleClientFactory(
        credentials.createScoped("https://www.googleapis.com/auth/cloud-platform"));
  }

  Optional<String> findProjectId() {
    return credentials instanceof ServiceAccountCredentials account
        ? Optional.ofNullable(account.getProjectId())
        : Optional.empty();
  }

  Storage createStorageClient(String rootUrl) {
    return new Storage.Builder(
            HTTP,
            GsonFactory.getDefaultInstance(),
            request -> initializeRequest(request, STORAGE_TIMEOUT))
        .setRootUrl(rootUrl)
        .setApplicationName(APPLICATION)
        .setGoogleClientRequestInitializer(request -> request.setDisableGZipContent(true))
        .build();
  }

  Pubsub createPubSubClient(String rootUrl) {
    return new Pubsub.Builder(
            HTTP,
            GsonFactory.getDefaultInstance(),
            request -> initializeRequest(request, PUBSUB_TIMEOUT))
        .setRootUrl(rootUrl)
        .setApplicationName(APPLICATION)
        .setGoogleClientRequestInitializer(request -> request.setDisableGZipContent(true))
        .build();
  }

  private void initializeRequest(HttpRequest request, Duration timeout) throws IOException {
    if (credentials != null) {
      new HttpCredentialsAdapter(credentials).initialize(request);
    }
    HttpUnsuccessfulResponseHandler refreshHandler = request.getUnsuccessfulResponseHandler();
    HttpUnsuccessfulResponseHandler backOffHandler =
        new HttpBackOffUnsuccessfulResponseHandler(createBackOff())
            .setBackOffRequired(GoogleClientFactory::isRetryable);
    request
        .setUnsuccessfulResponseHandler((failed, response, canRetry) -> {
          HttpUnsuccessfulResponseHandler combinedHandler = failed.getUnsuccessfulResponseHandler();
          boolean isRefreshed =
              refreshHandler != null && refreshHandler.handleResponse(failed, response, canRetry);
          // A token refresh installs itself as the only handler.
          failed.setUnsuccessfulResponseHandler(combinedHandler);
          return isRefreshed || backOffHandler.handleResponse(failed, response, canRetry);
        })
        .setIOExceptionHandler(new HttpBackOffIOExceptionHandler(createBackOff()))
        .setNumberOfRetries(MAX_RETRIES)
        .setReadTimeout((int) timeout.toMillis())
        .setLoggingEnabled(false);
  }

  private static boolean isRetryable(HttpResponse response) {
    int status = response.getStatusCode();
    return status == 408 || status == 429 || status >= 500;
  }

  private static BackOff createBackOff() {
    return new ExponentialBackOff.Builder().setInitialIntervalMillis(100).setMultiplier(2).build();
  }
}
