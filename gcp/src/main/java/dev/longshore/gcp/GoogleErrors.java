package dev.longshore.gcp;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.HttpResponseException;
import dev.longshore.core.Futures;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Objects;
import java.util.Optional;

/** Translates and classifies the exceptions of Google's REST clients. */
final class GoogleErrors {
  private GoogleErrors() {}

  /**
   * Executes a request, and names it in any exception.
   *
   * @param action completes the phrase "Cannot ..."
   * @throws HttpStatusException if the service returns an error
   */
  static <T> T executeRequest(String action, Futures.IoSupplier<T> request) throws IOException {
    try {
      return request.get();
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedIOException("Interrupted while trying to " + action);
      } else if (e instanceof HttpResponseException response) {
        throw new HttpStatusException(action, response.getStatusCode(), "", getDetail(response));
      }
      throw new IOException("Cannot %s: %s".formatted(action, e), e);
    }
  }

  /** Like {@link #executeRequest}, but returns empty if the object does not exist. */
  static <T> Optional<T> executeIfExists(String action, Futures.IoSupplier<T> request)
      throws IOException {
    try {
      return Optional.of(executeRequest(action, request));
    } catch (HttpStatusException e) {
      if (isNotFound(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Excludes a missing bucket, which must never be treated as an empty source. */
  static boolean isNotFound(HttpStatusException exception) {
    return exception.getStatusCode() == 404 && !exception.messageContains("bucket does not exist");
  }

  private static String getDetail(HttpResponseException response) {
    return Objects.toString(
        response instanceof GoogleJsonResponseException json && json.getDetails() != null
            ? json.getDetails().getMessage()
            : response.getContent(),
        "");
  }
}
