package dev.longshore.core.stream;

import dev.longshore.core.Clock;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.LedgerIndex;
import dev.longshore.core.store.ObjectStore;
import java.io.IOException;
import java.time.Duration;

/** Tells an idle source from one that does not exist, at a bounded rate. Not thread-safe. */
final class SourceExistenceCheck {
  private static final long CHECK_INTERVAL_MILLIS = Duration.ofMinutes(1).toMillis();

  private final FileFilter filter;
  private final LedgerIndex index;
  private final Clock clock;
  private long checkedAt;
  private boolean isMissing;

  SourceExistenceCheck(FileFilter filter, LedgerIndex index, Clock clock) {
    this.filter = filter;
    this.index = index;
    this.clock = clock;
  }

  boolean isSourceMissing() throws IOException {
    long interval = filter.getBase().isLocal() ? 0 : CHECK_INTERVAL_MILLIS;
    if (clock.getMillis() - checkedAt >= interval) {
      checkedAt = clock.getMillis();
      isMissing = !mayHaveBeenEmptied() && !filter.sourceExists();
    }
    return isMissing;
  }

  /** A file was found, so the source exists. */
  void recordFileFound() {
    checkedAt = clock.getMillis();
    isMissing = false;
  }

  /** A prefix in an object store ceases to exist with its last object. */
  private boolean mayHaveBeenEmptied() throws IOException {
    String base = filter.getBase().key();
    return filter.getStore() instanceof ObjectStore
        && index.findKeyAtDistance(base, 1).filter(key -> key.startsWith(base)).isPresent();
  }

  CloudFilesException createMissingSourceError() {
    return new CloudFilesException(
        ErrorCode.CF_SOURCE_NOT_FOUND,
        "The load path %s does not exist. Correct it, or create it%s."
            .formatted(
                filter.getLoadPath(),
                filter.getStore() instanceof ObjectStore
                    ? " by adding a file or a directory marker"
                    : ""));
  }
}
