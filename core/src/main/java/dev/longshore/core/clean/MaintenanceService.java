package dev.longshore.core.clean;

import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.CleanupLog;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.metrics.Counters.Counter;
import dev.longshore.core.options.CleanOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.spi.FileStoreFactory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs clean-up and expiry in the background of a stream. Its failures never stop the stream. */
public final class MaintenanceService implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(MaintenanceService.class);
  private static final long FAILURE_BACKOFF_MILLIS = Duration.ofSeconds(30).toMillis();
  private static final long EXPIRY_INTERVAL_MILLIS = Duration.ofMinutes(1).toMillis();
  private static final long STOP_TIMEOUT_MILLIS = Duration.ofSeconds(5).toMillis();

  private final FileFilter filter;
  private final Options options;
  private final CleanupLog ledger;
  private final Clock clock;
  private final Counters counters;
  private final Executor runner;
  private final boolean isCleanupEnabled;
  private final ConsumerCheckpoints consumers;
  private final SourceCleaner cleaner;
  private final EntryExpirer expirer;
  private final CleanupThrottle throttle;
  private CompletableFuture<Boolean> job = CompletableFuture.completedFuture(true);
  private boolean needsRecovery = true;
  private long backoffUntil;
  private long expiredAt;

  private volatile boolean stopped;

  /**
   * Creates the service, which is idle until {@link #scheduleMaintenance} is called.
   *
   * @param runner runs one long job at a time, which waits for tasks on the workers
   */
  public MaintenanceService(
      FileFilter filter,
      Options options,
      CleanupLog ledger,
      Clock clock,
      Counters counters,
      CleanupPolicy policy,
      FileStoreFactory stores,
      Path indexRoot,
      Executor runner,
      Executor workers) {
    this.filter = filter;
    this.options = options;
    this.ledger = ledger;
    this.clock = clock;
    this.counters = counters;
    this.runner = runner;
    isCleanupEnabled = policy.getMode() != CleanOptions.CleanMode.OFF;
    consumers = new ConsumerCheckpoints(filter.getBase(), options, stores, indexRoot);
    cleaner =
        new SourceCleaner(
            ledger,
            clock,
            counters,
            policy,
            consumers,
            new FileRemover(filter.getStore(), ledger, clock, counters, workers, () -> stopped));
    expirer = new EntryExpirer(filter.getStore(), options, ledger, clock, workers);
    throttle = new CleanupThrottle(clock);
  }

  /** Resolves removals that a crash interrupted, so that discovery knows which keys are free. */
  public void recoverRemovals() throws IOException {
    cleaner.recoverRemovals();
    needsRecovery = false;
  }

  /** Starts the work that is due, unless a job is already running. */
  public void scheduleMaintenance(boolean isBusy) {
    if (isBusy && filter.getStore().getRoot().isLocal()) {
      throttle.enableThrottling();
    } else {
      throttle.disableThrottling();
    }
    boolean hasWork = isCleanupEnabled || options.isSet(SourceOptions.MAX_FILE_AGE);
    if (hasWork && job.isDone() && clock.getMillis() >= backoffUntil) {
      job = CompletableFuture.supplyAsync(this::runMaintenance, runner);
    }
  }

  /** Ends throttling soon, because the next trigger may be a whole interval away. */
  public void recordBatchRead() {
    throttle.disableAfterBatchGap();
  }

  /** Runs all work that is due, and waits up to {@code timeoutMillis} for each job. */
  public void runToCompletion(long timeoutMillis) throws IOException {
    throttle.disableThrottling();
    if (Futures.awaitCompletion(job, timeoutMillis)) {
      backoffUntil = 0;
      cleaner.restartPass();
      scheduleMaintenance(false);
      Futures.awaitCompletion(job, timeoutMillis);
    }
  }

  private boolean runMaintenance() {
    try {
      if (needsRecovery) {
        recoverRemovals();
        cleaner.restartPass();
      }
      cleanDueFiles();
      expireEntries();
      return true;
    } catch (IOException | RuntimeException e) {
      if (!stopped) {
        LOG.warn("Clean-up of {} failed, and will be retried", filter.getLoadPath(), e);
        counters.addValue(Counter.CLEANUP_FAILURES, 1);
      }
      needsRecovery = true;
      backoffUntil = clock.getMillis() + FAILURE_BACKOFF_MILLIS;
      return false;
    }
  }

  private void cleanDueFiles() throws IOException {
    for (boolean hasMore = true; hasMore && !stopped; ) {
      long startedAt = clock.getMillis();
      hasMore = cleaner.cleanNextBatch(throttle.isThrottling());
      if (hasMore) {
        throttle.sleepAfterWork(startedAt);
      }
    }
  }

  private void expireEntries() throws IOException {
    if (clock.getMillis() - expiredAt >= EXPIRY_INTERVAL_MILLIS) {
      expiredAt = clock.getMillis();
      long limit =
          isCleanupEnabled
              ? ledger.getCleanedSequenceNumber()
              : ledger.getState().committedSequenceNumber();
      for (boolean hasMore = true; hasMore && !stopped; ) {
        hasMore = expirer.expireNextBatch(limit);
      }
    }
  }

  @Override
  public void close() throws IOException {
    stopped = true;
    throttle.disableThrottling();
    try (consumers) {
      // Lets in-flight requests finish, so that their results are recorded.
      Futures.awaitCompletion(job, STOP_TIMEOUT_MILLIS);
    }
  }
}
