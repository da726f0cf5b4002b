package dev.longshore.core.change;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.Clock;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import dev.longshore.core.SourceFileException;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.ChangeLog;
import dev.longshore.core.ledger.ContentComparator;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import dev.longshore.core.ledger.LatestFileEntry;
import dev.longshore.core.ledger.ListingState;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares candidate files with what was ingested, and applies the {@link ChangePolicy}.
 * Thread-safe.
 */
public final class ChangeVerifier {
  private static final Logger LOG = LoggerFactory.getLogger(ChangeVerifier.class);

  /** Further candidates are dropped, and proposed again by the next listing or scan. */
  private static final int MAX_CANDIDATES = 200_000;

  private static final int UPDATE_BATCH_SIZE = 1024;

  private final FileFilter filter;
  private final FileStore store;
  private final ChangeLog changeLog;
  private final ListingState listingState;
  private final Clock clock;
  private final Executor executor;
  private final ChangePolicy policy;
  private final long settleMillis;
  private final Map<String, Observation> candidates = new ConcurrentHashMap<>();

  /** The versions that were found to differ in this run, and have not been read. */
  private final Map<String, FileInfo> reportedVersions = new ConcurrentHashMap<>();

  private record Observation(FileInfo file, long since) {}

  public ChangeVerifier(
      FileFilter filter,
      Options options,
      ChangePolicy policy,
      ChangeLog changeLog,
      ListingState listingState,
      Clock clock,
      Executor executor)
      throws IOException {
    this.filter = filter;
    store = filter.getStore();
    this.changeLog = changeLog;
    this.listingState = listingState;
    this.clock = clock;
    this.executor = executor;
    this.policy = options.isSet(SourceOptions.ALLOW_OVERWRITES) ? ChangePolicy.IGNORE : policy;
    settleMillis =
        store.exposesPartialFiles()
            ? options.get(SourceOptions.SETTLE_TIME).toApproximateMillis()
            : 0;
    if (isEnabled()) {
      for (FileEntry entry : changeLog.findChangedEntries()) {
        candidates.put(entry.file().key(), new Observation(entry.file(), clock.getMillis()));
      }
    }
  }

  public boolean isEnabled() {
    return policy != ChangePolicy.IGNORE;
  }

  /** Returns the sorted keys of the changed files that this run has reported and not read. */
  public List<String> getReportedKeys() {
    return reportedVersions.keySet().stream().sorted().toList();
  }

  /** Adds a candidate if this version of the file may differ from the entry's. */
  public void proposeFile(FileEntry entry, FileInfo file) {
    if (isEnabled() && needsComparison(entry, file) && candidates.size() < MAX_CANDIDATES) {
      candidates.putIfAbsent(file.key(), new Observation(file, clock.getMillis()));
    }
  }

  /** An empty file holds no rows that could be lost, and is proposed again once it has content. */
  private boolean needsComparison(FileEntry entry, FileInfo file) {
    FileInfo reported = reportedVersions.get(file.key());
    boolean isAlreadyReported =
        reported != null
            && reported.isSameVersion(file)
            && reported.changeTime() == file.changeTime();
    return (entry.isPending() || entry.state() == IngestionState.INGESTED)
        && file.size() > 0
        && !isAlreadyReported
        && ContentComparator.mayDiffer(entry, file);
  }

  public boolean hasCandidates() {
    return !candidates.isEmpty();
  }

  /** The time until every candidate has been unchanged for {@code settleTime}. */
  public long getMillisToSettle() {
    long now = clock.getMillis();
    return candidates.values().stream().mapToLong(o -> getSettleTime(o) - now).reduce(0, Math::max);
  }

  private long getSettleTime(Observation observation) {
    long changeTime = observation.file().changeTime();
    return (changeTime == 0 ? observation.since() : Math.min(changeTime, observation.since()))
        + settleMillis;
  }

  /** Keeps the candidates whose batch is uncommitted, or that may still be being written. */
  public void verifyCandidates() throws IOException {
    for (List<String> keys :
        Futures.partitionList(List.copyOf(candidates.keySet()), UPDATE_BATCH_SIZE)) {
      Map<FileEntry, FileEntry> updates = new ConcurrentHashMap<>();
      Futures.forEach(executor, keys, key -> verifyCandidate(key, updates));
      changeLog.applyUpdates(updates);
    }
  }

  private void verifyCandidate(String key, Map<FileEntry, FileEntry> updates) throws IOException {
    FileEntry entry = findCurrentEntry(key).orElse(null);
    if (entry != null && entry.isPending()) {
      return;
    }
    // A key that is now a link to another file of the source no longer denotes what was read.
    boolean isSourceFile = entry != null && filter.acceptsKey(key) && !filter.isAliasKey(key);
    FileInfo current = isSourceFile ? store.statFile(key).orElse(null) : null;
    Observation previous = requireNonNull(candidates.remove(key));
    if (entry == null || current == null || !needsComparison(entry, current)) {
      return;
    }
    Observation observation =
        current.equals(previous.file()) ? previous : new Observation(current, clock.getMillis());
    // A file that is being copied back is incomplete for a while, but never larger.
    boolean mustSettle = policy != ChangePolicy.STOP || current.size() <= entry.file().size();
    if (mustSettle
        && (getSettleTime(observation) > clock.getMillis() || store.isOpenForWriting(key))) {
      candidates.put(key, observation);
      return;
    }
    try {
      compareContent(entry, current).ifPresent(updated -> updates.put(entry, updated));
    } catch (FileNotFoundException | FileChangedException e) {
      candidates.put(key, observation);
    }
  }

  private Optional<FileEntry> compareContent(FileEntry entry, FileInfo current) throws IOException {
    ContentComparator.Result result = ContentComparator.compare(store, entry, current);
    // Clean-up may have freed the path for a new file, so the ledger is checked after the store.
    if (findCurrentEntry(current.key()).filter(entry::equals).isEmpty()) {
      return Optional.empty();
    }
    reportedVersions.remove(current.key());
    if (result == ContentComparator.Result.SAME) {
      return Optional.of(
          entry.toBuilder()
              .file(current)
              .verifiedChangeTime(current.changeTime())
              .hasUnverifiedChange(false)
              .build());
    }
    boolean isDifferent = result == ContentComparator.Result.DIFFERENT;
    if (policy == ChangePolicy.STOP && isDifferent) {
      // A restart must find the file again, to stop again or to read it.
      listingState.requestFullListing();
      throw createChangeError(entry, current);
    }
    // Appending a file that may only have been touched could repeat its rows.
    if (policy == ChangePolicy.REPLACE || (policy == ChangePolicy.APPEND && isDifferent)) {
      return Optional.of(
          FileEntry.of(current, DiscoveryMode.RETRY, clock.getMillis(), IngestionState.WAITING)
              .toBuilder()
              .replacesEarlierRows(policy == ChangePolicy.REPLACE)
              .build());
    }
    reportedVersions.put(current.key(), current);
    if (entry.hasUnverifiedChange()) {
      return Optional.empty();
    }
    LOG.warn(
        "{} was modified after it was read, and is not read again.",
        store.getLocation(current.key()));
    return Optional.of(entry.toBuilder().hasUnverifiedChange(true).build());
  }

  private Optional<FileEntry> findCurrentEntry(String key) throws IOException {
    LatestFileEntry latest = changeLog.getIndex().findLatestEntry(key);
    return latest == null || latest.pathState() != LatestFileEntry.PathState.OCCUPIED
        ? Optional.empty()
        : changeLog.getIndex().findEntry(latest.sequenceNumber());
  }

  /** Checks a file that clean-up has moved, which a writer that holds it open can still extend. */
  void checkMovedFile(FileEntry entry, String destinationKey) throws IOException {
    long size = store.statFile(destinationKey).map(FileInfo::size).orElse(0L);
    if (size > entry.file().size()) {
      String path = store.getLocation(destinationKey).toString();
      throw new SourceFileException(
          ErrorCode.CF_FILE_GREW_AFTER_READ,
          ("%s grew from %d to %d bytes after it was read and moved, and the added bytes are not in the table."
                  + " Move it out of the move destination and put the added records in a new source file, or set %s to false to ignore them.")
              .formatted(path, entry.file().size(), size, SourceOptions.ALLOW_OVERWRITES),
          path);
    }
  }

  private SourceFileException createChangeError(FileEntry entry, FileInfo current) {
    String path = store.getLocation(current.key()).toString();
    long sizeRead = entry.file().size();
    boolean hasGrown = current.size() > sizeRead;
    String problem =
        hasGrown
            ? ("grew from %d to %d bytes after it was read, so the table lacks its current content. Have writers"
                    + " rename finished files into place, or raise %s.")
                .formatted(sizeRead, current.size(), SourceOptions.SETTLE_TIME)
            : "was replaced after it was read (%d bytes then, %d now), so the table lacks its current content."
                .formatted(sizeRead, current.size());
    return new SourceFileException(
        hasGrown ? ErrorCode.CF_FILE_GREW_AFTER_READ : ErrorCode.CF_FILE_CHANGED_AFTER_READ,
        "%s %s To continue, set %s: true reads a changed file again in full and keeps its earlier rows; false ignores changes."
            .formatted(path, problem, SourceOptions.ALLOW_OVERWRITES),
        path);
  }
}
