package dev.longshore.core.ledger;

import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Up to 65,536 consecutive entries of a {@link LedgerReader}, serializable for a task. */
public final class SnapshotSegment implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Location directory;
  private final long segmentIndex;
  private final @Nullable String file;
  private final byte[] laterRecords;

  SnapshotSegment(
      Location directory, long segmentIndex, @Nullable String file, byte[] laterRecords) {
    this.directory = directory;
    this.segmentIndex = segmentIndex;
    this.file = file;
    this.laterRecords = laterRecords;
  }

  /** The ledger directory: {@link #readEntries} needs this location's store. */
  public Location getLocation() {
    return directory;
  }

  /** Returns the entries in order, or their later state if the segment has been replaced. */
  public List<FileEntry> readEntries(FileStore store) throws IOException {
    List<FileEntry> entries = List.of();
    if (file != null) {
      LedgerDirectory files = new LedgerDirectory(store, directory.key());
      Optional<List<FileEntry>> stored = files.readFile(file, SnapshotSegment::decodeEntries);
      if (stored.isEmpty()) {
        SnapshotSegment newer =
            LedgerReader.read(files).map(reader -> reader.getSegment(segmentIndex)).orElse(this);
        if (file.equals(newer.file)) {
          throw LedgerFileFormat.createCorruptionError(files.getLocation(file), "it is missing");
        }
        return newer.readEntries(store);
      }
      entries = stored.get();
    }
    BinaryDecoder changes = new BinaryDecoder(laterRecords);
    for (int remaining = changes.readCount(); remaining > 0; remaining--) {
      LogRecord logRecord = LogRecord.readFrom(changes);
      if (!logRecord.transitions().isEmpty() || !logRecord.entries().isEmpty()) {
        entries = logRecord.applyTo(entries);
      }
    }
    return entries;
  }

  /** A segment file holds the index's encoded pages. */
  static BinaryEncoder encodePages(List<byte[]> pages) {
    BinaryEncoder out = new BinaryEncoder().writeVarLong(pages.size());
    pages.forEach(page -> out.writeBytes(page, 0));
    return out;
  }

  static List<FileEntry> decodeEntries(BinaryDecoder in) {
    List<FileEntry> entries = new ArrayList<>();
    for (int remaining = in.readCount(); remaining > 0; remaining--) {
      entries.addAll(FileEntryCodec.readEntries(new BinaryDecoder(in.readBytes())));
    }
    return entries;
  }
}
