package dev.longshore.aws.s3;

import dev.longshore.core.Futures;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;
import java.util.Objects;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.AbortedException;

/** Translates and classifies AWS error responses. */
public final class AwsErrors {
  private static final Pattern RESOURCE_NOT_FOUND_CODES =
      Pattern.compile(".*NonExistentQueue|QueueDoesNotExist|NotFound|ResourceNotFoundException");

  private AwsErrors() {}

  public static HttpStatusException translateException(
      String action, AwsServiceException exception) {
    return new HttpStatusException(
        action,
        exception.statusCode(),
        getErrorCode(exception),
        String.valueOf(exception.getMessage()));
  }

  /** Returns an empty string for a response without a body, such as that to a HEAD request. */
  static String getErrorCode(AwsServiceException exception) {
    return exception.awsErrorDetails() == null
        ? ""
        : Objects.requireNonNullElse(exception.awsErrorDetails().errorCode(), "");
  }

  /** The SDK reports an interrupt as an unchecked exception, which Spark treats as a failure. */
  public static IOException translateClientException(String action, Exception exception) {
    if (isInterrupt(exception)) {
      return Futures.toInterruptedIoException(new InterruptedException(exception.toString()));
    }
    // Always wrapped, because Spark treats a SocketTimeoutException as a requested stop.
    return new IOException("Cannot %s: %s".formatted(action, exception.getMessage()), exception);
  }

  static boolean isInterrupt(Throwable exception) {
    return exception instanceof AbortedException || Thread.currentThread().isInterrupted();
  }

  /** Returns whether the queue, topic or rule does not exist. */
  public static boolean isResourceNotFound(HttpStatusException exception) {
    return RESOURCE_NOT_FOUND_CODES.matcher(exception.getErrorCode()).matches();
  }

  static boolean isKeyNotFound(HttpStatusException exception) {
    return exception.getStatusCode() == 404 && !exception.hasErrorCode("NoSuchBucket");
  }

  static boolean isPreconditionFailed(HttpStatusException exception) {
    return exception.getStatusCode() == 412;
  }

  /** Alibaba OSS returns {@code NotImplemented} with status 400. */
  static boolean isUnsupported(HttpStatusException exception) {
    return exception.getStatusCode() == 501
        || exception.getStatusCode() == 405
        || exception.hasErrorCode("NotImplemented");
  }
}
