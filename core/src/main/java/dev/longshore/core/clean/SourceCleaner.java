package dev.longshore.core.clean;

import dev.longshore.core.Clock;
import dev.longshore.core.clean.CleanupPolicy.Decision;
import dev.longshore.core.ledger.CleanupLog;
import dev.longshore.core.ledger.CleanupRecord.Stage;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.metrics.Counters.Counter;
import dev.longshore.core.options.CleanOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Iterates over committed entries in order, and removes the files that are due. Not thread-safe.
 */
final class SourceCleaner {
  private static final int BATCH_SIZE = 8192;
  private static final int THROTTLED_BATCH_SIZE = 512;
  private static final int BLOCK_SIZE = 512;
  private static final long RETRY_DELAY_MILLIS = Duration.ofMinutes(1).toMillis();

  private final CleanupLog ledger;
  private final Clock clock;
  private final Counters counters;
  private final CleanupPolicy policy;
  private final ConsumerCheckpoints consumers;
  private final FileRemover remover;

  /** Ahead of {@link CleanupLog#getCleanedSequenceNumber} if earlier entries were deferred. */
  private long position;

  private long deferredCount;
  private long passStartedAt;

  /**
   * The blocks of sequence numbers that contain a deferred entry. The next pass skips all other
   * blocks up to {@link #previousPosition}.
   */
  private BitSet deferredBlocks = new BitSet();

  private BitSet previousDeferredBlocks = new BitSet();
  private long previousPosition;

  SourceCleaner(
      CleanupLog ledger,
      Clock clock,
      Counters counters,
      CleanupPolicy policy,
      ConsumerCheckpoints consumers,
      FileRemover remover) {
    this.ledger = ledger;
    this.clock = clock;
    this.counters = counters;
    this.policy = policy;
    this.consumers = consumers;
    this.remover = remover;
    restartPass();
  }

  /** Starts a new pass, which retries the deferred entries. */
  void restartPass() {
    previousDeferredBlocks = deferredBlocks;
    deferredBlocks = new BitSet();
    previousPosition = position;
    position = ledger.getCleanedSequenceNumber();
    deferredCount = 0;
    passStartedAt = clock.getMillis();
    consumers.invalidateCache();
  }

  /** Resolves interrupted removals, even if clean-up has been disabled since. */
  void recoverRemovals() throws IOException {
    List<FileEntry> started = new ArrayList<>();
    ledger
        .getIndex()
        .forEach(
            ledger.getCleanedSequenceNumber(),
            ledger.getState().cleaningSequenceNumber(),
            entry -> {
              if (FileRemover.hasStage(entry, Stage.STARTED)) {
                started.add(entry);
              }
            });
    remover.recoverRemovals(started);
    ledger.finishRecovery();
  }

  /** Processes one batch of entries. Returns false if nothing more is due. */
  boolean cleanNextBatch(boolean isBusy) throws IOException {
    if (policy.getMode() == CleanOptions.CleanMode.OFF) {
      return false;
    }
    skipFinishedBlocks();
    long committed = ledger.getState().committedSequenceNumber();
    long limit = Math.min(committed, position + (isBusy ? THROTTLED_BATCH_SIZE : BATCH_SIZE));
    long reached = cleanEntries(limit);
    boolean hasMore = reached == limit && limit < committed;
    position = reached;
    if (deferredCount == 0) {
      ledger.setCleanedSequenceNumber(position);
    }
    counters.setValue(Counter.CLEANUP_BACKLOG, deferredCount + committed - position);
    if (!hasMore && deferredCount > 0 && clock.getMillis() - passStartedAt >= RETRY_DELAY_MILLIS) {
      restartPass();
      return true;
    }
    return hasMore;
  }

  private void skipFinishedBlocks() {
    long block = previousDeferredBlocks.nextSetBit(Math.toIntExact(position / BLOCK_SIZE));
    position =
        Math.max(
            position,
            block < 0 ? previousPosition : Math.min(previousPosition, block * BLOCK_SIZE));
  }

  private void deferEntry(FileEntry entry) {
    deferredCount++;
    deferredBlocks.set(Math.toIntExact((entry.sequenceNumber() - 1) / BLOCK_SIZE));
  }

  /** Returns the sequence number up to which entries were due. */
  private long cleanEntries(long limit) throws IOException {
    long now = clock.getMillis();
    long reached = limit;
    List<FileEntry> removable = new ArrayList<>();
    List<FileEntry> kept = new ArrayList<>();
    for (FileEntry entry : ledger.getIndex().getEntries(position, limit)) {
      Decision decision = policy.decideAction(entry, now);
      if (decision == Decision.NOT_DUE) {
        reached = entry.sequenceNumber() - 1;
        break;
      } else if (decision == Decision.SKIP || ledger.getIndex().isSuperseded(entry)) {
        continue;
      }
      if (decision == Decision.KEEP) {
        kept.add(entry);
      } else if (consumers.haveAllIngested(entry.file())) {
        removable.add(entry);
      } else {
        deferEntry(entry);
      }
    }
    remover.recordKeptFiles(kept);
    remover.removeFiles(removable, policy).stream()
        .filter(entry -> entry.cleanup() == null || FileRemover.hasStage(entry, Stage.FAILED))
        .forEach(this::deferEntry);
    return reached;
  }
}
