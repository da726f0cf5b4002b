package dev.longshore.core.discovery;

import dev.longshore.core.change.ChangeVerifier;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import dev.longshore.core.ledger.LatestFileEntry;
import dev.longshore.core.ledger.LedgerState;
import dev.longshore.core.ledger.LedgerView;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.metrics.Counters.Counter;
import dev.longshore.core.options.Interval;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides from the ledger whether a proposed file is new. Thread-safe. */
final class FileClassifier {
  private static final Logger LOG = LoggerFactory.getLogger(FileClassifier.class);
  private static final long MAX_CLOCK_SKEW_MILLIS = 60_000;

  /** What the ledger says about a proposed version. */
  enum Classification {
    /** Already registered, or excluded by its age. */
    KNOWN,
    /** The path has no entry. */
    NEW_PATH,
    /** To be read if it is current: an overwrite, or a new file at a path that clean-up freed. */
    NEW_VERSION,
    /** A task may yet read this version under the path's previous entry. */
    BLOCKED
  }

  private final FileStore store;
  private final LedgerView ledger;
  private final ChangeVerifier changeVerifier;
  private final Counters counters;
  private final boolean isFeed;
  private final boolean allowsOverwrites;
  private final Optional<Interval> maxFileAge;

  FileClassifier(
      FileFilter filter,
      Options options,
      LedgerView ledger,
      ChangeVerifier changeVerifier,
      Counters counters) {
    store = filter.getStore();
    isFeed = filter.isFeedFilter();
    this.ledger = ledger;
    this.changeVerifier = changeVerifier;
    this.counters = counters;
    allowsOverwrites = options.get(SourceOptions.ALLOW_OVERWRITES);
    maxFileAge = options.find(SourceOptions.MAX_FILE_AGE);
  }

  /** Whether no version of the file at this key would be registered. */
  boolean isPathOccupied(String key) throws IOException {
    LatestFileEntry latest = allowsOverwrites ? null : ledger.getIndex().findLatestEntry(key);
    return latest != null && latest.pathState() == LatestFileEntry.PathState.OCCUPIED;
  }

  /** Also proposes a changed file to the {@link ChangeVerifier}. */
  Classification classifyFile(FileInfo file, long minModificationTime) throws IOException {
    LatestFileEntry latest = ledger.getIndex().findLatestEntry(file.key());
    if (latest == null) {
      return isTooOld(file, minModificationTime) ? Classification.KNOWN : Classification.NEW_PATH;
    }
    // A stream that joined a feed while a file was absent needs to hear of its identical upload.
    boolean isUploadedAgain = isFeed && file.modificationTime() > latest.file().modificationTime();
    if (file.isSameVersion(latest.file()) && !isUploadedAgain) {
      return Classification.KNOWN;
    }
    if (latest.pathState() == LatestFileEntry.PathState.OCCUPIED && !allowsOverwrites) {
      if (changeVerifier.isEnabled()) {
        ledger
            .getIndex()
            .findEntry(latest.sequenceNumber())
            .ifPresent(entry -> changeVerifier.proposeFile(entry, file));
      }
      return Classification.KNOWN;
    }
    if (mayHaveExpired(file, latest)) {
      return Classification.KNOWN;
    }
    return isInProgress(latest) ? Classification.BLOCKED : Classification.NEW_VERSION;
  }

  /** An entry that expiry had to retain can outlast a newer entry for its path. */
  private boolean mayHaveExpired(FileInfo file, LatestFileEntry latest) {
    LedgerState state = ledger.getState();
    return latest.sequenceNumber() <= state.expiredSequenceNumber()
        && file.modificationTime() < state.expiredBefore();
  }

  private boolean isInProgress(LatestFileEntry latest) throws IOException {
    return latest.pathState() == LatestFileEntry.PathState.BEING_CLEANED
        || (latest.sequenceNumber() > ledger.getState().committedSequenceNumber()
            && ledger
                .getIndex()
                .findEntry(latest.sequenceNumber())
                .filter(FileEntry::isReadable)
                .isPresent());
  }

  long getMinModificationTime(long now) {
    long expiredBefore = ledger.getState().expiredBefore();
    long byAge = maxFileAge.map(age -> age.subtractFrom(now)).orElse(Long.MIN_VALUE);
    return expiredBefore == 0 ? byAge : Math.max(byAge, expiredBefore);
  }

  private boolean isTooOld(FileInfo file, long minModificationTime) {
    boolean isTooOld = file.modificationTime() < minModificationTime;
    if (isTooOld && counters.addValue(Counter.TOO_OLD, 1) == 1) {
      LOG.warn(
          "Files modified before {} are not read because of {}, for example {}.",
          Instant.ofEpochMilli(minModificationTime),
          SourceOptions.MAX_FILE_AGE,
          store.getLocation(file.key()));
    }
    return isTooOld;
  }

  IngestionState getInitialState(FileInfo file, long now) {
    if (isFeed) {
      return IngestionState.PUBLISHED;
    }
    return isPreExisting(file, now) ? IngestionState.PRE_EXISTING : IngestionState.WAITING;
  }

  /** A file dated between the first start and now is new, even if the first listing finds it. */
  boolean isPreExisting(FileInfo file, long now) {
    long startedAt = ledger.getState().preExistingBefore();
    return startedAt != 0
        && (file.modificationTime() <= startedAt
            || file.modificationTime() > now + MAX_CLOCK_SKEW_MILLIS);
  }
}
