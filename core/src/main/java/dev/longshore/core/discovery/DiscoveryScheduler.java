package dev.longshore.core.discovery;

import dev.longshore.core.Clock;
import dev.longshore.core.change.ChangeScanner;
import dev.longshore.core.change.ChangeVerifier;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.Executor;

/** Decides when, and for how long, a stream looks for new and changed files. Not thread-safe. */
public final class DiscoveryScheduler implements Closeable {
  private static final long POLL_INTERVAL_WITH_BACKLOG_MILLIS = 1000;

  /** How long the files of a running listing are buffered before they are registered. */
  private static final long LISTING_FLUSH_INTERVAL_MILLIS = 1000;

  /** A continuous run does not block for a longer {@code settleTime}. */
  private static final long MAX_SETTLE_WAIT_MILLIS = 5000;

  /** To fill its batch, a poll may add a fifth of the time since the last one, up to this. */
  private static final long MAX_FILL_WAIT_MILLIS = 30_000;

  /** An idle stream sleeps this many times as long as a poll takes, up to the maximum below. */
  private static final long IDLE_BACKOFF_FACTOR = 100;

  private static final long MAX_IDLE_BACKOFF_MILLIS = 500;

  /**
   * A continuous run alternates between {@code BUSY} and {@code IDLE}. A run that stops by itself
   * passes through the states from {@code DRAINING} to {@code FINISHED}.
   */
  private enum State {
    STARTING,
    /** The last poll left files in the backlog. */
    BUSY,
    /** The last poll left the backlog empty. */
    IDLE,
    /** Files that were available at the start are still being proposed. */
    DRAINING,
    /** They have all been proposed, but some may be deferred until a commit. */
    DRAINED,
    FINISHED,
    /** A poll failed, so received messages may not have reached the ledger. */
    FAILED
  }

  /** The registered files that are in no batch yet. */
  public interface BacklogMonitor {
    boolean isEmpty() throws IOException;

    /** Whether the next batch would reach a limit. */
    boolean fillsBatch() throws IOException;

    /** Whether a caller takes the next empty poll to mean that every file has been read. */
    boolean hasWaiters();

    /** Called at intervals during a long listing. */
    void reportProgress() throws IOException;
  }

  /** An action that may fail. */
  @FunctionalInterface
  public interface Step {
    void run() throws IOException;
  }

  private final FileEnumerator enumerator;
  private final FullListing fullListing;
  private final FileDeduplicator deduplicator;
  private final ChangeScanner changeScanner;
  private final ChangeVerifier changeVerifier;
  private final Clock clock;
  private final Executor executor;
  private State state = State.STARTING;
  private long polledAt;

  /** The duration of the last poll, if it and the one before left the backlog empty; else 0. */
  private long idlePollMillis;

  DiscoveryScheduler(
      FileEnumerator enumerator,
      FullListing fullListing,
      FileDeduplicator deduplicator,
      ChangeScanner changeScanner,
      ChangeVerifier changeVerifier,
      Clock clock,
      Executor executor) {
    this.enumerator = enumerator;
    this.fullListing = fullListing;
    this.deduplicator = deduplicator;
    this.changeScanner = changeScanner;
    this.changeVerifier = changeVerifier;
    this.clock = clock;
    this.executor = executor;
  }

  /** Fills the backlog of a continuous run. If it stays empty, a complete poll found nothing. */
  public void pollSource(BacklogMonitor backlog) throws IOException {
    runStep(() -> {
      if (backlog.isEmpty() || clock.getMillis() - polledAt >= POLL_INTERVAL_WITH_BACKLOG_MILLIS) {
        runPoll(backlog);
      }
      idlePollMillis = state == State.IDLE && backlog.isEmpty() ? clock.getMillis() - polledAt : 0;
      state = backlog.isEmpty() ? State.IDLE : State.BUSY;
    });
  }

  private void runPoll(BacklogMonitor backlog) throws IOException {
    if (state == State.IDLE) {
      // Sleeping before the poll, not after it, lets processAllAvailable see the latest files.
      awaitIdleInterval();
    }
    long elapsedMillis = state == State.STARTING ? 0 : clock.getMillis() - polledAt;
    polledAt = clock.getMillis();
    if (state == State.STARTING) {
      changeScanner.scanAtStart();
    } else {
      changeScanner.scanAtPoll(elapsedMillis);
    }

    boolean hadWaiters = backlog.hasWaiters();
    findFiles(backlog, hadWaiters);
    if (!hadWaiters && backlog.isEmpty() && backlog.hasWaiters()) {
      findFiles(backlog, true);
    }

    if (backlog.isEmpty()) {
      awaitSettling(MAX_SETTLE_WAIT_MILLIS);
    } else if (!backlog.fillsBatch()) {
      // A file that this poll finds too late would wait for a whole trigger interval.
      enumerator.awaitPoll(Math.min(MAX_FILL_WAIT_MILLIS, elapsedMillis / 5));
      deduplicator.flush();
    }
  }

  private void findFiles(BacklogMonitor backlog, boolean hasWaiters) throws IOException {
    if (hasWaiters && backlog.isEmpty()) {
      enumerator.requestCompletePoll();
    }
    // A listing that an earlier poll started may have passed a new file's key already.
    boolean hasFreshListing = false;
    do {
      hasFreshListing |= !fullListing.isRunning();
      if (state == State.STARTING) {
        enumerator.startPolling(backlog.isEmpty());
        state = State.BUSY;
      } else {
        enumerator.pollFiles(backlog.isEmpty());
      }
      registerFiles(backlog.isEmpty());
      backlog.reportProgress();
    } while (backlog.isEmpty() && (!hasFreshListing || fullListing.isRunning()));
  }

  private void awaitIdleInterval() throws IOException {
    long backoffMillis = Math.min(MAX_IDLE_BACKOFF_MILLIS, IDLE_BACKOFF_FACTOR * idlePollMillis);
    long interval = Math.max(enumerator.getIdleIntervalMillis(), backoffMillis);
    clock.sleep(Math.min(interval, polledAt + interval - clock.getMillis()));
  }

  /**
   * Registers every file that is available now, for a shared feed, and returns when it started.
   *
   * @param onProgress called whenever files may have been registered
   */
  public long runRound(Step onProgress) throws IOException {
    runStep(() -> {
      awaitIdleInterval();
      polledAt = clock.getMillis();
      enumerator.startDrain();
      while (true) {
        registerFiles(true);
        onProgress.run();
        if (enumerator.isDrained()) {
          break;
        }
        enumerator.continueRound();
      }
      awaitSettling(MAX_SETTLE_WAIT_MILLIS);
    });
    return polledAt;
  }

  /** Continues to find the files available at the start, and returns once a batch can start. */
  public void drainUntilBatch(BacklogMonitor backlog) throws IOException {
    runStep(() -> drainSource(backlog, false));
  }

  /** Registers all files that were available at the start. */
  public void drainCompletely(BacklogMonitor backlog) throws IOException {
    runStep(() -> drainSource(backlog, true));
  }

  private void drainSource(BacklogMonitor backlog, boolean needsAllFiles) throws IOException {
    while (state == State.STARTING || state == State.DRAINING) {
      if (state == State.STARTING) {
        changeScanner.scanAtStart();
        enumerator.startDrain();
        state = State.DRAINING;
      } else {
        enumerator.continueDrain();
      }
      registerFiles(needsAllFiles || backlog.isEmpty());
      if (enumerator.isDrained()) {
        awaitSettling(Long.MAX_VALUE);
        if (deduplicator.resetOverflow()) {
          enumerator.startDrain();
        } else {
          state = State.DRAINED;
        }
      }
      backlog.reportProgress();
      if (!needsAllFiles && !backlog.isEmpty()) {
        return;
      }
    }
    if (state == State.DRAINED && backlog.isEmpty()) {
      // For files that waited for a commit. Only once, or a changing file would prolong the run.
      state = State.FINISHED;
      changeScanner.scanAtEnd();
      awaitSettling(MAX_SETTLE_WAIT_MILLIS);
    }
  }

  /** Waits for deferred and changed files to settle, unless that would exceed the timeout. */
  private void awaitSettling(long timeoutMillis) throws IOException {
    if (deduplicator.hasDeferredFiles() || changeVerifier.hasCandidates()) {
      long millis = Math.max(deduplicator.getMillisToSettle(), changeVerifier.getMillisToSettle());
      if (millis <= timeoutMillis) {
        clock.sleep(millis);
      }
      registerFiles(false);
    }
  }

  private void registerFiles(boolean mayWait) throws IOException {
    fullListing.awaitCompletion(mayWait ? LISTING_FLUSH_INTERVAL_MILLIS : 0);
    deduplicator.recheckDeferredFiles(executor);
    deduplicator.flush();
    changeVerifier.verifyCandidates();
  }

  private void runStep(Step step) throws IOException {
    try {
      step.run();
    } catch (IOException | RuntimeException e) {
      // An interrupt is how the engine stops a query, and closing awaits the request in flight.
      if (!(e instanceof InterruptedIOException && Thread.currentThread().isInterrupted())) {
        state = State.FAILED;
      }
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    fullListing.cancelListing();
    enumerator.stopEnumerating(() ->
        state != State.FAILED && !changeVerifier.hasCandidates() && deduplicator.tryFlushAll());
  }
}
