package dev.longshore.core.ledger;

import dev.longshore.core.ledger.FileEntry.IngestionState;
import dev.longshore.core.store.FileInfo;

/** The fields of a path's latest entry that discovery needs. */
public record LatestFileEntry(long sequenceNumber, FileInfo file, PathState pathState) {
  /** Whether the path still denotes that entry's file. */
  public enum PathState {
    OCCUPIED,
    BEING_CLEANED,
    FREE
  }

  public static LatestFileEntry of(FileEntry entry) {
    CleanupRecord cleanup = entry.cleanup();
    PathState pathState = PathState.OCCUPIED;
    if (cleanup != null && cleanup.stage() == CleanupRecord.Stage.STARTED) {
      pathState = PathState.BEING_CLEANED;
    } else if ((cleanup != null && cleanup.isRemovedFromSource()) || gaveNoRows(entry)) {
      pathState = PathState.FREE;
    }
    return new LatestFileEntry(entry.sequenceNumber(), entry.file(), pathState);
  }

  /** Another file at such a path is new, and reading it repeats no row. */
  private static boolean gaveNoRows(FileEntry entry) {
    return (entry.state() == IngestionState.SKIPPED_MISSING
            || entry.state() == IngestionState.QUARANTINED)
        && entry.statistics() != null
        && entry.statistics().rowCount() == 0;
  }

  static LatestFileEntry fromBytes(String key, byte[] bytes) {
    BinaryDecoder in = new BinaryDecoder(bytes);
    return new LatestFileEntry(
        in.readVarLong(),
        new FileInfo(key, in.readVarLong(), in.readVarLong(), in.readString()),
        in.readEnum(PathState.values()));
  }

  byte[] toBytes() {
    BinaryEncoder out =
        new BinaryEncoder()
            .writeVarLong(sequenceNumber)
            .writeVarLong(file.size())
            .writeVarLong(file.modificationTime());
    return out.writeString(file.versionTag()).writeEnum(pathState).toBytes();
  }
}
