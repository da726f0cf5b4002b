package dev.longshore.gcp;

import com.google.api.client.googleapis.services.AbstractGoogleClientRequest;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.GcpOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;
import java.util.Optional;

/** Executes provisioning requests, and names the required permission in a 403 error. */
final class AdminRequests {
  private AdminRequests() {}

  static <T> T execute(String permission, String resource, AbstractGoogleClientRequest<T> request)
      throws IOException {
    try {
      return GoogleErrors.executeRequest(
          "use %s on %s".formatted(permission, resource), request::execute);
    } catch (HttpStatusException e) {
      if (e.getStatusCode() == 403) {
        throw e.withRemedy(
            ErrorCode.CF_PERMISSION_DENIED,
            "Grant %s, or set %s to an existing subscription."
                .formatted(permission, GcpOptions.SUBSCRIPTION));
      }
      throw e;
    }
  }

  /** Returns empty if the resource does not exist or the response has no body. */
  static <T> Optional<T> executeIfExists(
      String permission, String resource, AbstractGoogleClientRequest<T> request)
      throws IOException {
    try {
      return Optional.ofNullable(execute(permission, resource, request));
    } catch (HttpStatusException e) {
      if (e.getStatusCode() == 404) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Ignores a 409, which a retried request gets if its first attempt succeeded. */
  static void createIfAbsent(
      String permission,
      String resource,
      AbstractGoogleClientRequest<?> request,
      ErrorCode errorCode)
      throws IOException {
    try {
      execute(permission, resource, request);
    } catch (HttpStatusException e) {
      if (e.getStatusCode() == 400 || e.getStatusCode() == 404) {
        throw e.withRemedy(
            errorCode,
            "Check %s and %s."
                .formatted(GcpOptions.PROJECT_ID, NotificationOptions.RESOURCE_PREFIX));
      } else if (e.getStatusCode() != 409) {
        throw e;
      }
    }
  }
}
