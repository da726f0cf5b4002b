package dev.longshore.gcp.testing;

import dev.longshore.core.testing.LoopbackHttpServer;
import java.util.Map;

/** Ends a request with Google's error body. */
final class FakeApiException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;

  FakeApiException(int status, String message) {
    super(message);
    this.status = status;
  }

  static void checkCondition(boolean condition, int status, String message) {
    if (!condition) {
      throw new FakeApiException(status, message);
    }
  }

  LoopbackHttpServer.Response toResponse() {
    return LoopbackHttpServer.Response.ofJson(
        status, Map.of("error", Map.of("code", status, "message", getMessage())));
  }
}
