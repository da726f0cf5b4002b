package dev.longshore.core.store;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import java.io.IOException;
import java.util.Locale;

/** An error response from a cloud service, after any retries. */
public final class HttpStatusException extends IOException {
  private static final long serialVersionUID = 1L;

  private final int statusCode;
  private final String errorCode;

  /**
   * Creates an exception without the SDK's exception as its cause, which may contain credentials.
   *
   * @param action completes the phrase "Cannot ..."
   * @param errorCode the service's error code, or empty if the response has none
   * @param detail the service's error message, or empty
   */
  public HttpStatusException(String action, int statusCode, String errorCode, String detail) {
    super(
        "Cannot %s: %s. %s"
            .formatted(action, ("HTTP " + statusCode + " " + errorCode).strip(), detail)
            .strip());
    this.statusCode = statusCode;
    this.errorCode = errorCode;
  }

  public int getStatusCode() {
    return statusCode;
  }

  public String getErrorCode() {
    return errorCode;
  }

  public boolean hasErrorCode(String expected) {
    return errorCode.equals(expected);
  }

  /** Returns whether the message contains {@code text}, ignoring case. */
  public boolean messageContains(String text) {
    return String.valueOf(getMessage())
        .toLowerCase(Locale.ROOT)
        .contains(text.toLowerCase(Locale.ROOT));
  }

  /** Converts this to a user-facing error whose message ends with {@code remedy}. */
  public CloudFilesException withRemedy(ErrorCode code, String remedy) {
    return new CloudFilesException(code, getMessage() + " " + remedy, this);
  }
}
