package dev.longshore.aws.provision;

import dev.failsafe.RetryPolicyBuilder;
import dev.longshore.core.Futures;
import dev.longshore.core.retry.RetryPolicies;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Predicate;

/** Retries provisioning requests while a change propagates, which AWS bounds at one minute. */
record PropagationRetrier(Duration initialDelay) {
  /** Retries an error response for about 90 seconds. */
  static final PropagationRetrier DEFAULT = new PropagationRetrier(Duration.ofMillis(250));

  private static final int MAX_ERROR_RETRIES = 22;
  private static final int MAX_RESULT_RETRIES = 6;
  private static final int MAX_DELAY_FACTOR = 20;

  <T> T retryOnError(Predicate<HttpStatusException> isRetryable, Futures.IoSupplier<T> request)
      throws IOException {
    return RetryPolicies.callWithRetries(
        createBackoff(MAX_ERROR_RETRIES)
            .handleIf(failure -> failure instanceof HttpStatusException e && isRetryable.test(e))
            .build(),
        request);
  }

  /** Repeats {@code attempt} until it returns true, and returns its last result. */
  boolean retryUntilTrue(Futures.IoSupplier<Boolean> attempt) throws IOException {
    return RetryPolicies.callWithRetries(
        createBackoff(MAX_RESULT_RETRIES)
            .handleIf((result, failure) -> Boolean.FALSE.equals(result))
            .build(),
        attempt);
  }

  private RetryPolicyBuilder<Object> createBackoff(int maxRetries) {
    return RetryPolicies.createBackoff(
        maxRetries, initialDelay, initialDelay.multipliedBy(MAX_DELAY_FACTOR));
  }
}
