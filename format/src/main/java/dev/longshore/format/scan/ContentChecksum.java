package dev.longshore.format.scan;

import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The CRC32C of a file's stored bytes, computed from the reads that a decoder makes anyway. */
final class ContentChecksum {
  private final CRC32C crc = new CRC32C();
  private final long fileSize;
  private long prefixLength;

  ContentChecksum(long fileSize) {
    this.fileSize = fileSize;
  }

  /**
   * Adds the bytes read at {@code position} that extend the contiguous prefix; ignores the rest.
   */
  void addBytes(long position, byte[] buffer, int offset, int length) {
    long overlap = prefixLength - position;
    if (overlap >= 0 && overlap < length) {
      crc.update(buffer, offset + (int) overlap, length - (int) overlap);
      prefixLength = position + length;
    }
  }

  /** Returns null unless every byte of the file was added. */
  @Nullable Integer getValue() {
    return prefixLength == fileSize ? Integer.valueOf((int) crc.getValue()) : null;
  }
}
