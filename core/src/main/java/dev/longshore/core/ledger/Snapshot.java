package dev.longshore.core.ledger;

import java.util.Map;
import java.util.TreeMap;

/**
 * The whole ledger at one version. Its entries are in segment files, so that a new snapshot
 * rewrites only the segments that changed.
 *
 * @param fileSystemUri the bucket or file system of all entries' keys
 * @param segments for each segment index, the log number at which its file was written
 */
record Snapshot(
    LedgerVersion version,
    String fileSystemUri,
    Map<LedgerProperty, Long> properties,
    Map<Long, Long> segments) {
  /** How many sequence numbers one segment covers. */
  static final int SEGMENT_SIZE = 65_536;

  static Snapshot readFrom(BinaryDecoder in) {
    Snapshot snapshot =
        new Snapshot(
            LedgerVersion.readFrom(in),
            in.readString(),
            LogRecord.readProperties(in),
            new TreeMap<>());
    for (int remaining = in.readCount(); remaining > 0; remaining--) {
      snapshot.segments.put(in.readVarLong(), in.readVarLong());
    }
    return snapshot;
  }

  BinaryEncoder writeTo(BinaryEncoder out) {
    LogRecord.writeProperties(version.writeTo(out).writeString(fileSystemUri), properties);
    out.writeVarLong(segments.size());
    segments.forEach((segment, log) -> out.writeVarLong(segment).writeVarLong(log));
    return out;
  }
}
