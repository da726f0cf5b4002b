package dev.longshore.azure;

import dev.failsafe.RetryPolicy;
import dev.longshore.core.Futures;
import dev.longshore.core.retry.RetryPolicies;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Predicate;

/** Polls for the result of an asynchronous Azure operation. */
final class OperationPoller {
  private static final Duration INITIAL_DELAY = Duration.ofMillis(50);
  private static final Duration MAX_DELAY = Duration.ofSeconds(2);

  private OperationPoller() {}

  /**
   * Repeats {@code request} while its result matches {@code isPending}, and returns the last
   * result, which is still pending if {@code timeout} elapsed. Exceptions are not retried.
   */
  static <T> T pollWhile(Predicate<T> isPending, Duration timeout, Futures.IoSupplier<T> request)
      throws IOException {
    @SuppressWarnings("unchecked") // Every result comes from request.
    RetryPolicy<Object> policy =
        RetryPolicies.createBackoff(-1, INITIAL_DELAY, MAX_DELAY)
            .withMaxDuration(timeout)
            .handleIf((result, failure) -> failure == null && isPending.test((T) result))
            .build();
    return RetryPolicies.callWithRetries(policy, request);
  }
}
