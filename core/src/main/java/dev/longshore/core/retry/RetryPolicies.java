package dev.longshore.core.retry;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.RetryPolicyBuilder;
import dev.longshore.core.Futures;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;

/** Creates Failsafe retry policies and runs I/O operations under them. */
public final class RetryPolicies {
  private static final double JITTER_FACTOR = 0.3;

  private RetryPolicies() {}

  /**
   * Returns a policy builder with jittered exponential backoff. The caller selects the retryable
   * failures with {@code handleIf}.
   *
   * @param maxRetries attempts after the first one, or -1 for no limit
   * @param initialDelay delay before the first retry; zero disables the backoff
   */
  public static RetryPolicyBuilder<Object> createBackoff(
      int maxRetries, Duration initialDelay, Duration maxDelay) {
    RetryPolicyBuilder<Object> builder = RetryPolicy.builder().withMaxRetries(maxRetries);
    if (initialDelay.isZero()) {
      return builder;
    }
    return (initialDelay.compareTo(maxDelay) < 0
            ? builder.withBackoff(initialDelay, maxDelay)
            : builder.withDelay(maxDelay))
        .withJitter(JITTER_FACTOR);
  }

  public static <T> T callWithRetries(RetryPolicy<Object> policy, Futures.IoSupplier<T> operation)
      throws IOException {
    return callWithRetries(List.of(policy), operation);
  }

  /**
   * Runs {@code operation} under {@code policies}, outermost first, and rethrows its last failure.
   *
   * @throws InterruptedIOException if the thread is interrupted during a backoff delay
   */
  public static <T> T callWithRetries(
      List<RetryPolicy<Object>> policies, Futures.IoSupplier<T> operation) throws IOException {
    try {
      return Failsafe.with(policies).get(operation::get);
    } catch (FailsafeException e) {
      if (e.getCause() instanceof InterruptedException interruption) {
        throw Futures.toInterruptedIoException(interruption);
      }
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw e;
    }
  }
}
