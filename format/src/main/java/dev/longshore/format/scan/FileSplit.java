package dev.longshore.format.scan;

import dev.longshore.core.store.FileInfo;

/**
 * A file to read, or a byte range of one.
 *
 * @param sequenceNumber identifies the file within its scan; in a stream, its ledger sequence
 *     number
 * @param isChanged whether this version has replaced the planned one
 */
public record FileSplit(
    long sequenceNumber, FileInfo file, long start, long end, boolean isChanged) {
  public static FileSplit ofWholeFile(long sequenceNumber, FileInfo file) {
    return new FileSplit(sequenceNumber, file, 0, file.size(), false);
  }

  /** Returns a split that covers the whole of a newer version of the file. */
  FileSplit withVersion(FileInfo version) {
    return new FileSplit(sequenceNumber, version, 0, version.size(), true);
  }

  FileSplit withRange(long from, long to) {
    return new FileSplit(sequenceNumber, file, from, to, isChanged);
  }

  public boolean isWholeFile() {
    return getLength() == file.size();
  }

  public long getLength() {
    return end - start;
  }
}
