package dev.longshore.core.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import dev.longshore.core.store.FileInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Encodes a list of entries, each as its difference from the previous one. */
final class FileEntryCodec {
  private static final int PROCESSED = 1;
  private static final int COMMITTED = 1 << 1;
  private static final int FULLY_READ = 1 << 2;
  private static final int CHANGED_BEFORE_READ = 1 << 3;
  private static final int HAS_CLEANUP = 1 << 4;

  // Format 1 sets none of these flags, so its entries decode with the fields unknown.
  private static final int HAS_STATISTICS = 1 << 5;
  private static final int VERIFIED = 1 << 6;
  private static final int UNVERIFIED_CHANGE = 1 << 7;
  private static final int REPLACES_ROWS = 1 << 8;

  private static final DiscoveryMode[] DISCOVERY_MODES = DiscoveryMode.values();
  private static final IngestionState[] STATES = IngestionState.values();

  private byte[] key = new byte[0];
  private byte[] destination = new byte[0];
  private long sequenceNumber;
  private long modificationTime;
  private long discoveredAt;

  private FileEntryCodec() {}

  static void writeEntries(BinaryEncoder out, List<FileEntry> entries) {
    FileEntryCodec codec = new FileEntryCodec();
    out.writeVarLong(entries.size());
    entries.forEach(entry -> codec.writeEntry(out, entry));
  }

  static List<FileEntry> readEntries(BinaryDecoder in) {
    FileEntryCodec codec = new FileEntryCodec();
    int count = in.readCount();
    List<FileEntry> entries = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      entries.add(codec.readEntry(in));
    }
    return entries;
  }

  private void writeEntry(BinaryEncoder out, FileEntry entry) {
    FileInfo file = entry.file();
    out.writeVarLong(entry.sequenceNumber() - sequenceNumber);
    key = writePrefixedString(out, key, file.key());
    out.writeVarLong(file.size()).writeVarLong(file.modificationTime() - modificationTime);
    out.writeString(file.versionTag()).writeEnum(entry.discoveryMode());
    out.writeVarLong(entry.discoveredAt() - discoveredAt).writeEnum(entry.state());
    out.writeVarLong(getFlags(entry));
    sequenceNumber = entry.sequenceNumber();
    modificationTime = file.modificationTime();
    discoveredAt = entry.discoveredAt();

    if (entry.processedAt() != null) {
      out.writeVarLong(entry.processedAt().toEpochMilli() - discoveredAt);
    }
    if (entry.committedAt() != null) {
      out.writeVarLong(entry.committedAt().toEpochMilli() - discoveredAt);
    }
    CleanupRecord cleanup = entry.cleanup();
    if (cleanup != null) {
      out.writeEnum(cleanup.stage()).writeVarLong(cleanup.time() - discoveredAt);
      destination = writePrefixedString(out, destination, cleanup.destination());
      out.writeString(cleanup.reason());
    }
    if (entry.statistics() != null) {
      entry.statistics().writeTo(out);
    }
    if (entry.verifiedChangeTime() != 0) {
      out.writeVarLong(entry.verifiedChangeTime() - discoveredAt);
    }
  }

  private static int getFlags(FileEntry entry) {
    return (entry.processedAt() == null ? 0 : PROCESSED)
        | (entry.committedAt() == null ? 0 : COMMITTED)
        | (entry.wasFullyRead() ? FULLY_READ : 0)
        | (entry.changedBeforeRead() ? CHANGED_BEFORE_READ : 0)
        | (entry.cleanup() == null ? 0 : HAS_CLEANUP)
        | (entry.statistics() == null ? 0 : HAS_STATISTICS)
        | (entry.verifiedChangeTime() == 0 ? 0 : VERIFIED)
        | (entry.hasUnverifiedChange() ? UNVERIFIED_CHANGE : 0)
        | (entry.replacesEarlierRows() ? REPLACES_ROWS : 0);
  }

  private FileEntry readEntry(BinaryDecoder in) {
    sequenceNumber += in.readVarLong();
    key = in.readPrefixedBytes(key, in.readVarLong());
    long size = in.readVarLong();
    modificationTime += in.readVarLong();
    FileInfo file = new FileInfo(new String(key, UTF_8), size, modificationTime, in.readString());
    DiscoveryMode discoveryMode = in.readEnum(DISCOVERY_MODES);
    discoveredAt += in.readVarLong();
    IngestionState state = in.readEnum(STATES);
    long flags = in.readVarLong();
    boolean wasFullyRead = (flags & FULLY_READ) != 0;
    // Format 1 recorded every committed file as ingested, whether or not a task had read it.
    boolean lacksEvidence =
        state == IngestionState.INGESTED
            && !wasFullyRead
            && discoveryMode != DiscoveryMode.ADOPTION;
    return new FileEntry(
        sequenceNumber,
        file,
        discoveryMode,
        discoveredAt,
        lacksEvidence ? IngestionState.UNREAD : state,
        (flags & PROCESSED) == 0 ? null : Instant.ofEpochMilli(discoveredAt + in.readVarLong()),
        (flags & COMMITTED) == 0 ? null : Instant.ofEpochMilli(discoveredAt + in.readVarLong()),
        wasFullyRead,
        (flags & CHANGED_BEFORE_READ) != 0,
        (flags & HAS_CLEANUP) == 0 ? null : readCleanup(in),
        (flags & HAS_STATISTICS) == 0 ? null : ReadStatistics.readFrom(in),
        (flags & VERIFIED) == 0 ? 0 : discoveredAt + in.readVarLong(),
        (flags & UNVERIFIED_CHANGE) != 0,
        (flags & REPLACES_ROWS) != 0);
  }

  private CleanupRecord readCleanup(BinaryDecoder in) {
    CleanupRecord.Stage stage = in.readEnum(CleanupRecord.Stage.values());
    long time = discoveredAt + in.readVarLong();
    destination = in.readPrefixedBytes(destination, in.readVarLong());
    return new CleanupRecord(stage, time, new String(destination, UTF_8), in.readString());
  }

  private static byte[] writePrefixedString(BinaryEncoder out, byte[] previous, String text) {
    byte[] value = text.getBytes(UTF_8);
    int mismatch = Arrays.mismatch(previous, value);
    int sharedLength = mismatch < 0 ? value.length : mismatch;
    out.writeVarLong(sharedLength).writeBytes(value, sharedLength);
    return value;
  }
}
