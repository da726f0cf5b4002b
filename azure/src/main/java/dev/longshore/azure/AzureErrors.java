package dev.longshore.azure;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpResponse;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.Futures;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;

/** Translates and classifies the Azure SDK's exceptions. */
final class AzureErrors {
  private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");

  private AzureErrors() {}

  /**
   * Executes an SDK request, and converts its unchecked exceptions to {@link IOException}.
   *
   * @param action completes the phrase "Cannot ..."
   * @throws HttpStatusException if the service returns an error
   */
  static <T> T executeRequest(String action, Futures.IoSupplier<T> request) throws IOException {
    try {
      return request.get();
    } catch (IOException | RuntimeException e) {
      throw translateException(action, e);
    }
  }

  /** Like {@link #executeRequest}, but returns empty if the blob does not exist. */
  static <T> Optional<T> executeIfExists(String action, Futures.IoSupplier<T> request)
      throws IOException {
    try {
      return Optional.of(executeRequest(action, request));
    } catch (HttpStatusException e) {
      if (isBlobNotFound(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Omits the response body, which can echo a request signature. */
  static HttpStatusException toException(String action, HttpResponse response) {
    return new HttpStatusException(
        action,
        response.getStatusCode(),
        Objects.toString(response.getHeaderValue(ERROR_CODE), ""),
        "");
  }

  /** Excludes a missing container, which must never be treated as an empty source. */
  static boolean isBlobNotFound(HttpStatusException exception) {
    return exception.getStatusCode() == 404 && !exception.hasErrorCode("ContainerNotFound");
  }

  static boolean isPreconditionFailed(HttpStatusException exception) {
    return exception.getStatusCode() == 412 && exception.getErrorCode().endsWith("ConditionNotMet");
  }

  private static IOException translateException(String action, Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof InterruptedException interrupt) {
        return Futures.toInterruptedIoException(interrupt);
      } else if (cause instanceof CloudFilesException userError) {
        throw userError;
      } else if (cause instanceof HttpResponseException error) {
        return toException(action, error.getResponse());
      }
    }
    return new IOException("Cannot %s: %s".formatted(action, failure), failure);
  }
}
