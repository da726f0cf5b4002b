package dev.longshore.aws.s3;

import dev.failsafe.RetryPolicy;
import dev.failsafe.RetryPolicyBuilder;
import dev.longshore.core.Futures;
import dev.longshore.core.retry.RetryPolicies;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Executes S3 requests with the retries that {@code fs.s3a.retry.*} configures. Unlike the SDK's
 * retries, these also cover truncated responses and conflicts between conditional writes.
 */
final class S3RequestExecutor {
  private static final Duration MAX_DELAY = Duration.ofSeconds(20);
  private static final Set<String> TRANSIENT_CODES =
      Set.of("RequestTimeout", "ConditionalRequestConflict", "OperationAborted", "InternalError");

  private final Configuration s3a;
  private final List<RetryPolicy<Object>> policies;

  S3RequestExecutor(Configuration s3a) {
    this.s3a = s3a;
    policies =
        List.of(
            createBackoff("fs.s3a.retry.throttle.", 20, 100)
                .handleIf(S3RequestExecutor::isThrottling)
                .build(),
            createRetryPolicy().build());
  }

  /** Returns a new builder of the policy for transient failures other than throttling. */
  RetryPolicyBuilder<Object> createRetryPolicy() {
    return createBackoff("fs.s3a.retry.", 7, 500).handleIf(S3RequestExecutor::isTransient);
  }

  /**
   * Executes {@code request}. An {@link IOException} from it counts as a connection failure.
   *
   * @param action the verb for the error message
   * @throws HttpStatusException if the last attempt got an error response
   */
  <T> T executeRequest(String action, Location location, Futures.IoSupplier<T> request)
      throws IOException {
    try {
      return RetryPolicies.callWithRetries(policies, request);
    } catch (AwsServiceException e) {
      throw AwsErrors.translateException(action + " " + location, e);
    } catch (SdkException | IOException | UncheckedIOException e) {
      throw AwsErrors.translateClientException(action + " " + location, e);
    }
  }

  private RetryPolicyBuilder<Object> createBackoff(
      String keyPrefix, int defaultLimit, long defaultDelayMillis) {
    long delayMillis =
        s3a.getTimeDuration(keyPrefix + "interval", defaultDelayMillis, TimeUnit.MILLISECONDS);
    return RetryPolicies.createBackoff(
        Math.max(0, s3a.getInt(keyPrefix + "limit", defaultLimit)),
        Duration.ofMillis(delayMillis),
        MAX_DELAY);
  }

  private static boolean isThrottling(Throwable failure) {
    return failure instanceof AwsServiceException response
        && (response.statusCode() == 503 || response.isThrottlingException());
  }

  private static boolean isTransient(Throwable failure) {
    if (!(failure instanceof AwsServiceException response)) {
      return !AwsErrors.isInterrupt(failure) && isConnectionFailure(failure);
    }
    return !isThrottling(response)
        && ((response.statusCode() >= 500 && response.statusCode() != 501)
            || TRANSIENT_CODES.contains(AwsErrors.getErrorCode(response))
            || response.isClockSkewException());
  }

  private static boolean isConnectionFailure(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof IOException
            || failure instanceof ApiCallTimeoutException
            || failure instanceof ApiCallAttemptTimeoutException
            || isConnectionFailure(failure.getCause()));
  }
}
