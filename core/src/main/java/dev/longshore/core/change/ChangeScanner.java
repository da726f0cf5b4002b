package dev.longshore.core.change;

import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.ChangeLog;
import dev.longshore.core.ledger.CleanupRecord;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import dev.longshore.core.ledger.LedgerState;
import dev.longshore.core.store.DirectoryStore;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

/**
 * Checks the metadata of ingested files, because a listing of a local directory skips known names.
 * It checks recently written files at every poll, and all files once in {@code backfillInterval}.
 * Not thread-safe.
 */
public final class ChangeScanner {
  /** A source with at most this many files is checked completely at each start. */
  public static final int MAX_FILES_CHECKED_AT_START = 10_000;

  private static final long RECENT_MILLIS = Duration.ofMinutes(10).toMillis();
  private static final long MOVED_FILE_TTL_MILLIS = Duration.ofDays(1).toMillis();
  private static final int BATCH_SIZE = 1024;
  private static final int REMOTE_BATCH_SIZE = 16;
  private static final double MIN_FILES_PER_MILLI = 0.1;

  /** A round ends early, so that a late poll does not extend it beyond the interval. */
  private static final double HEADROOM = 1.05;

  /** How much of the work that accrued while the stream was stopped one poll does. */
  private static final long MAX_CATCH_UP_FILES = 50_000;

  private final FileStore store;
  private final ChangeLog changeLog;
  private final ChangeVerifier verifier;
  private final Clock clock;
  private final Executor executor;
  private final long intervalMillis;
  private final boolean scansAllFiles;
  private final boolean scansRecentFiles;
  private long recentPosition;

  public ChangeScanner(
      FileFilter filter,
      long intervalMillis,
      ChangeLog changeLog,
      ChangeVerifier verifier,
      Clock clock,
      Executor executor)
      throws IOException {

    this.intervalMillis = Math.max(1, intervalMillis);
    this.changeLog = changeLog;
    this.verifier = verifier;
    this.clock = clock;
    this.executor = executor;
    store = filter.getStore();
    scansAllFiles = verifier.isEnabled() && !isListingSufficient(filter);
    scansRecentFiles = verifier.isEnabled() && store.exposesPartialFiles();
  }

  /** Whether a listing returns every file's version at no extra cost, and skips no directory. */
  public static boolean isListingSufficient(FileFilter filter) throws IOException {
    return !(filter.getStore() instanceof DirectoryStore directories
        && (directories.getRoot().isLocal()
            || directories.hasReliableChangeTimes(filter.getBase().key())));
  }

  public void scanAtStart() throws IOException {
    LedgerState state = changeLog.getState();
    if (!scansAllFiles) {
      return;
    }
    boolean isSmall = state.getEntryCount() <= MAX_FILES_CHECKED_AT_START;
    if (isSmall) {
      checkRange(state.expiredSequenceNumber(), state.committedSequenceNumber(), entry -> true);
    }
    if (isSmall || changeLog.getScanTime() == 0) {
      changeLog.setScanProgress(0, clock.getMillis());
    }
  }

  /** Does a bounded amount of work, given the time since the previous poll of this run. */
  public void scanAtPoll(long elapsedMillis) throws IOException {
    expireRecentFiles();
    long start = changeLog.getRecentFilesStart();
    long committed = changeLog.getState().committedSequenceNumber();
    // The newest batch of entries, and one more batch in rotation.
    long newest = Math.max(start, committed - BATCH_SIZE);
    checkRecentRange(newest, committed);
    recentPosition = recentPosition < start || recentPosition >= newest ? start : recentPosition;
    checkRecentRange(recentPosition, Math.min(newest, recentPosition + BATCH_SIZE));
    recentPosition += BATCH_SIZE;
    advanceRound(MAX_CATCH_UP_FILES + (long) (elapsedMillis * getFilesPerMilli()));
  }

  /** Does all the work that is due, at the end of a run that stops by itself. */
  public void scanAtEnd() throws IOException {
    expireRecentFiles();
    advanceRound(Long.MAX_VALUE);
  }

  private double getFilesPerMilli() {
    return Math.max(
        MIN_FILES_PER_MILLI, HEADROOM * changeLog.getState().getEntryCount() / intervalMillis);
  }

  private void advanceRound(long maxFiles) throws IOException {
    LedgerState state = changeLog.getState();
    long first = state.expiredSequenceNumber();
    long last = state.committedSequenceNumber();
    long now = clock.getMillis();
    double rate = getFilesPerMilli();
    // More than one round is never due, however long the stream was stopped.
    long scanTime =
        Math.max(
            Math.min(now, changeLog.getScanTime()), now - (long) Math.ceil((last - first) / rate));
    long dueCount =
        Math.min(maxFiles, Math.min(last - first, (long) Math.ceil((now - scanTime) * rate)));
    long minCount = Math.min(last - first, (long) (1000 * MIN_FILES_PER_MILLI));
    if (!scansAllFiles || dueCount <= 0 || dueCount < minCount) {
      return;
    }
    long position = Math.max(first, Math.min(last, changeLog.getScanPosition()));
    long end = Math.min(last, position + dueCount);
    long wrappedEnd = first + dueCount - (end - position);
    checkRange(position, end, entry -> true);
    checkRange(first, wrappedEnd, entry -> true);
    changeLog.setScanProgress(
        wrappedEnd > first ? wrappedEnd : end, Math.min(now, scanTime + (long) (dueCount / rate)));
  }

  /** Checks each recent file a last time when it stops being recent, however late that is seen. */
  private void expireRecentFiles() throws IOException {
    long committed = changeLog.getState().committedSequenceNumber();
    if (!scansRecentFiles) {
      changeLog.setRecentFilesStart(committed);
    }
    long now = clock.getMillis();
    for (long after = changeLog.getRecentFilesStart(); after < committed; after += BATCH_SIZE) {
      long limit = Math.min(committed, after + BATCH_SIZE);
      long upTo =
          changeLog.getIndex().getEntries(after, limit).stream()
              .filter(
                  entry -> wasReadSoonAfterWrite(entry) && now - getReadTime(entry) < RECENT_MILLIS)
              .mapToLong(entry -> entry.sequenceNumber() - 1)
              .findFirst()
              .orElse(limit);
      checkRecentRange(after, upTo);
      changeLog.setRecentFilesStart(upTo);
      if (upTo < limit) {
        return;
      }
    }
  }

  private void checkRecentRange(long after, long upTo) throws IOException {
    checkRange(after, upTo, ChangeScanner::wasReadSoonAfterWrite);
  }

  private void checkRange(long after, long upTo, Predicate<FileEntry> isSelected)
      throws IOException {
    int batchSize = store.getRoot().isLocal() ? BATCH_SIZE : REMOTE_BATCH_SIZE;
    for (long start = after; start < upTo; start += 16 * BATCH_SIZE) {
      List<FileEntry> entries =
          changeLog.getIndex().getEntries(start, Math.min(upTo, start + 16 * BATCH_SIZE)).stream()
              .filter(entry -> entry.state() == IngestionState.INGESTED && isSelected.test(entry))
              .toList();
      Futures.forEach(
          executor,
          Futures.partitionList(entries, batchSize),
          batch -> {
            for (FileEntry entry : batch) {
              checkEntry(entry);
            }
          });
    }
  }

  private void checkEntry(FileEntry entry) throws IOException {
    CleanupRecord cleanup = entry.cleanup();
    if (cleanup == null || !cleanup.isRemovedFromSource()) {
      Optional<FileInfo> current = store.statFile(entry.file().key());
      current.ifPresent(file -> verifier.proposeFile(entry, file));
    } else if (cleanup.stage() == CleanupRecord.Stage.DONE
        && !cleanup.destination().isEmpty()
        && (wasReadSoonAfterWrite(entry)
            || clock.getMillis() - cleanup.time() < MOVED_FILE_TTL_MILLIS)) {
      verifier.checkMovedFile(entry, cleanup.destination());
    }
  }

  private static boolean wasReadSoonAfterWrite(FileEntry entry) {
    return entry.isReadable()
        && entry.state() == IngestionState.INGESTED
        && getReadTime(entry) - entry.file().modificationTime() < RECENT_MILLIS;
  }

  private static long getReadTime(FileEntry entry) {
    return entry.processedAt() == null ? entry.discoveredAt() : entry.processedAt().toEpochMilli();
  }
}
