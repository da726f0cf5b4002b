package dev.longshore.core.ledger;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/** Compares a file's current content with what was ingested. */
public final class ContentComparator {
  /** The result of a comparison. */
  public enum Result {
    SAME,
    DIFFERENT,
    /** The version or change time differs, the size does not, and the entry has no checksum. */
    UNKNOWN
  }

  private ContentComparator() {}

  /** Whether the metadata leaves open that the content differs. Does no I/O. */
  public static boolean mayDiffer(FileEntry entry, FileInfo current) {
    // A writer can restore the size and the modification time, but not the change time. An entry
    // without statistics is exempt, because its file may have been copied here with its checkpoint.
    return !current.isSameVersion(entry.file())
        || (entry.statistics() != null && current.changeTime() > getLastKnownTime(entry));
  }

  /** Returns a time at which the file had the content that was read. */
  private static long getLastKnownTime(FileEntry entry) {
    boolean isReadTimeUnknown = entry.changedBeforeRead() && getChecksum(entry) == null;
    long readTime =
        isReadTimeUnknown && entry.committedAt() != null
            ? entry.committedAt().toEpochMilli()
            : entry.discoveredAt();
    return Math.max(readTime, entry.verifiedChangeTime());
  }

  /**
   * Reads the file only if {@link #mayDiffer} and its size is unchanged.
   *
   * @throws FileNotFoundException if the file is removed during the comparison
   * @throws FileChangedException if the file is modified during the comparison
   */
  public static Result compare(FileStore store, FileEntry entry, FileInfo current)
      throws IOException {
    Integer expected = getChecksum(entry);
    if (!mayDiffer(entry, current)) {
      return Result.SAME;
    } else if (current.size() != entry.file().size()) {
      return Result.DIFFERENT;
    } else if (expected == null) {
      return Result.UNKNOWN;
    }
    CRC32C checksum = new CRC32C();
    try (InputStream content = new CheckedInputStream(store.openFile(current, 0), checksum)) {
      content.transferTo(OutputStream.nullOutputStream());
    }
    return (int) checksum.getValue() == expected ? Result.SAME : Result.DIFFERENT;
  }

  public static @Nullable Integer getChecksum(FileEntry entry) {
    return entry.statistics() == null ? null : entry.statistics().checksum();
  }
}
