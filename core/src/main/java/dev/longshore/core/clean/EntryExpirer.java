package dev.longshore.core.clean;

import dev.longshore.core.Clock;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import dev.longshore.core.ledger.CleanupLog;
import dev.longshore.core.ledger.CleanupRecord;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.options.Interval;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.Executor;

/** Expires entries older than {@code maxFileAge}, except those whose files would be read again. */
public final class EntryExpirer {
  private static final int BATCH_SIZE = 8192;
  private static final Duration MIN_SAFE_AGE = Duration.ofDays(14);

  private final FileStore store;
  private final CleanupLog ledger;
  private final Clock clock;
  private final Executor workers;
  private final Optional<Interval> maxAge;

  EntryExpirer(FileStore store, Options options, CleanupLog ledger, Clock clock, Executor workers) {
    this.store = store;
    this.ledger = ledger;
    this.clock = clock;
    this.workers = workers;
    maxAge = options.find(SourceOptions.MAX_FILE_AGE);
  }

  public static void validateMaxFileAge(Options options) {
    if (!options.get(SourceOptions.UNSAFE_MAX_FILE_AGE)
        && options
            .find(SourceOptions.MAX_FILE_AGE)
            .filter(age -> age.toApproximateMillis() < MIN_SAFE_AGE.toMillis())
            .isPresent()) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_OPTION_VALUE,
          "%s must be at least 14 days, or files that arrive during an outage are never read."
              .formatted(SourceOptions.MAX_FILE_AGE));
    }
  }

  /** Expires one batch of entries up to sequence number {@code limit}. False if none is due. */
  boolean expireNextBatch(long limit) throws IOException {
    long from = ledger.getState().expiredSequenceNumber();
    if (maxAge.isEmpty() || from >= limit) {
      return false;
    }
    long cutoff = maxAge.get().subtractFrom(clock.getMillis());
    List<FileEntry> entries = List.of();
    // Requeued batches leave gaps of any length in the sequence numbers.
    for (long after = from; after < limit && entries.isEmpty(); after += BATCH_SIZE) {
      entries = ledger.getIndex().getEntries(after, Math.min(limit, after + BATCH_SIZE));
    }
    List<FileEntry> expired =
        entries.stream().takeWhile(entry -> entry.discoveredAt() < cutoff).toList();
    if (expired.isEmpty()) {
      return false;
    }
    NavigableSet<Long> retained = Collections.synchronizedNavigableSet(new TreeSet<>());
    Futures.forEach(
        workers,
        expired,
        entry -> {
          if (!ledger.getIndex().isSuperseded(entry) && wouldBeRediscovered(entry, cutoff)) {
            retained.add(entry.sequenceNumber());
          }
        });
    long upTo = expired.get(expired.size() - 1).sequenceNumber();
    ledger.expireEntries(upTo, retained, cutoff);
    return true;
  }

  /** After its entry expires, only its modification time prevents a file from being read again. */
  private boolean wouldBeRediscovered(FileEntry entry, long cutoff) throws IOException {
    CleanupRecord cleanup = entry.cleanup();
    return entry.file().modificationTime() >= cutoff
        || ((cleanup == null || !cleanup.isRemovedFromSource())
            && store
                .statFile(entry.file().key())
                .filter(current -> current.modificationTime() >= cutoff)
                .isPresent());
  }
}
