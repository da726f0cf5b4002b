package dev.longshore.core.ledger;

import dev.longshore.core.store.FileInfo;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's record of one registered version of a file.
 *
 * @param sequenceNumber the position in registration order, from 1
 * @param file the version that was read, or until then the one that was discovered
 * @param discoveredAt milliseconds since the epoch
 * @param wasFullyRead whether tasks reported reading it to its end
 * @param changedBeforeRead whether the version read differs from the one discovered
 * @param statistics null if unknown: before the commit, after a partial read, for an adopted file,
 *     and for a file ingested under checkpoint format 1. A pending file has zero rows if a retry
 *     returned it to an uncommitted batch
 * @param verifiedChangeTime the file's change time when its content last matched the checksum, or 0
 * @param hasUnverifiedChange whether the file has changed and the table may lack its current
 *     content
 * @param replacesEarlierRows whether its batch removes the rows of earlier entries for the path
 */
public record FileEntry(
    long sequenceNumber,
    FileInfo file,
    DiscoveryMode discoveryMode,
    long discoveredAt,
    IngestionState state,
    @Nullable Instant processedAt,
    @Nullable Instant committedAt,
    boolean wasFullyRead,
    boolean changedBeforeRead,
    @Nullable CleanupRecord cleanup,
    @Nullable ReadStatistics statistics,
    long verifiedChangeTime,
    boolean hasUnverifiedChange,
    boolean replacesEarlierRows) {

  /** How a file was discovered. Stored by ordinal: add new constants last. */
  public enum DiscoveryMode {
    LISTING,
    NOTIFICATION,
    BACKFILL,
    RETRY,
    ADOPTION,
    FEED
  }

  /** Stored by ordinal: add new constants last. */
  public enum IngestionState {
    WAITING,
    PROCESSING,
    INGESTED,
    SKIPPED_MISSING,
    SKIPPED_CORRUPTED,
    SKIPPED_BY_OPERATOR,
    /** Existed before a stream with {@code includeExistingFiles=false}; never read or cleaned. */
    PRE_EXISTING,
    /** In a committed batch that the query did not read completely; never cleaned. */
    UNREAD,
    /** Unreadable or over the limit of bad records, so none of its rows were written. */
    QUARANTINED,
    /** In the ledger of a shared feed, which has no batches. */
    PUBLISHED;

    public boolean isSkipped() {
      return this == SKIPPED_MISSING
          || this == SKIPPED_CORRUPTED
          || this == SKIPPED_BY_OPERATOR
          || this == QUARANTINED;
    }
  }

  public FileEntry {
    // The change time is not stored, and a cached entry must equal a decoded one.
    if (file.changeTime() != 0) {
      file = new FileInfo(file.key(), file.size(), file.modificationTime(), file.versionTag());
    }
  }

  /** Returns an entry with no sequence number yet. */
  public static FileEntry of(
      FileInfo file, DiscoveryMode discoveryMode, long discoveredAt, IngestionState state) {
    return new FileEntry(
        0,
        file,
        discoveryMode,
        discoveredAt,
        state,
        null,
        null,
        false,
        false,
        null,
        null,
        0,
        false,
        false);
  }

  /** Whether a batch that covers this sequence number reads the file. */
  public boolean isReadable() {
    return state != IngestionState.PRE_EXISTING
        && state != IngestionState.PUBLISHED
        && state != IngestionState.SKIPPED_BY_OPERATOR
        && discoveryMode != DiscoveryMode.ADOPTION;
  }

  /** Whether the file is in the backlog or in an uncommitted batch. */
  public boolean isPending() {
    return isReadable() && committedAt == null;
  }

  /** Whether the table holds no rows of earlier entries for this path. */
  public boolean hasReplacedEarlierRows() {
    return replacesEarlierRows
        && committedAt != null
        && (state == IngestionState.INGESTED || state == IngestionState.SKIPPED_CORRUPTED);
  }

  public FileEntry withState(IngestionState newState) {
    return toBuilder().state(newState).build();
  }

  public FileEntry withCleanup(@Nullable CleanupRecord newCleanup) {
    return toBuilder().cleanup(newCleanup).build();
  }

  public Builder toBuilder() {
    return new Builder(this);
  }

  /** A mutable copy of an entry. */
  public static final class Builder {
    private long sequenceNumber;
    private FileInfo file;
    private DiscoveryMode discoveryMode;
    private long discoveredAt;
    private IngestionState state;
    private @Nullable Instant processedAt;
    private @Nullable Instant committedAt;
    private boolean wasFullyRead;
    private boolean changedBeforeRead;
    private @Nullable CleanupRecord cleanup;
    private @Nullable ReadStatistics statistics;
    private long verifiedChangeTime;
    private boolean hasUnverifiedChange;
    private boolean replacesEarlierRows;

    private Builder(FileEntry entry) {
      sequenceNumber = entry.sequenceNumber;
      file = entry.file;
      discoveryMode = entry.discoveryMode;
      discoveredAt = entry.discoveredAt;
      state = entry.state;
      processedAt = entry.processedAt;
      committedAt = entry.committedAt;
      wasFullyRead = entry.wasFullyRead;
      changedBeforeRead = entry.changedBeforeRead;
      cleanup = entry.cleanup;
      statistics = entry.statistics;
      verifiedChangeTime = entry.verifiedChangeTime;
      hasUnverifiedChange = entry.hasUnverifiedChange;
      replacesEarlierRows = entry.replacesEarlierRows;
    }

    public Builder sequenceNumber(long value) {
      sequenceNumber = value;
      return this;
    }

    public Builder file(FileInfo value) {
      file = value;
      return this;
    }

    public Builder discoveryMode(DiscoveryMode value) {
      discoveryMode = value;
      return this;
    }

    public Builder discoveredAt(long value) {
      discoveredAt = value;
      return this;
    }

    public Builder state(IngestionState value) {
      state = value;
      return this;
    }

    public Builder processedAt(@Nullable Instant value) {
      processedAt = value;
      return this;
    }

    public Builder committedAt(@Nullable Instant value) {
      committedAt = value;
      return this;
    }

    public Builder wasFullyRead(boolean value) {
      wasFullyRead = value;
      return this;
    }

    public Builder changedBeforeRead(boolean value) {
      changedBeforeRead = value;
      return this;
    }

    public Builder cleanup(@Nullable CleanupRecord value) {
      cleanup = value;
      return this;
    }

    public Builder statistics(@Nullable ReadStatistics value) {
      statistics = value;
      return this;
    }

    public Builder verifiedChangeTime(long value) {
      verifiedChangeTime = value;
      return this;
    }

    public Builder hasUnverifiedChange(boolean value) {
      hasUnverifiedChange = value;
      return this;
    }

    public Builder replacesEarlierRows(boolean value) {
      replacesEarlierRows = value;
      return this;
    }

    public FileEntry build() {
      return new FileEntry(
          sequenceNumber,
          file,
          discoveryMode,
          discoveredAt,
          state,
          processedAt,
          committedAt,
          wasFullyRead,
          changedBeforeRead,
          cleanup,
          statistics,
          verifiedChangeTime,
          hasUnverifiedChange,
          replacesEarlierRows);
    }
  }
}
