package dev.longshore.format.archive;

import dev.longshore.format.CorruptFileException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;

/** An entry's content. Its last bytes are returned only if its size and checksum are as stored. */
final class EntryInputStream extends InputStream {
  static final long NO_CHECKSUM = -1;

  private final ArchiveSource source;
  private final InputStream content;
  private final long expectedChecksum;
  private final CRC32 checksum = new CRC32();
  private long remainingBytes;

  EntryInputStream(ArchiveSource source, InputStream content, long size, long expectedChecksum) {
    this.source = source;
    this.content = content;
    this.remainingBytes = size;
    this.expectedChecksum = expectedChecksum;
  }

  @Override
  public int read() throws IOException {
    byte[] single = new byte[1];
    return read(single, 0, 1) < 0 ? -1 : single[0] & 0xFF;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length == 0 || remainingBytes == 0) {
      return length == 0 ? 0 : -1;
    }
    int expectedCount = (int) Math.min(length, remainingBytes);
    int count = source.callLibrary(() -> content.readNBytes(target, offset, expectedCount));
    if (expectedChecksum != NO_CHECKSUM) {
      checksum.update(target, offset, count);
    }
    if (count < expectedCount || (count == remainingBytes && !isComplete())) {
      throw new CorruptFileException("its size or CRC-32 differs from the stored one", null);
    }
    remainingBytes -= count;
    return count;
  }

  @Override
  public int available() {
    return (int) Math.min(Integer.MAX_VALUE, remainingBytes);
  }

  @Override
  public void close() throws IOException {
    content.close();
  }

  private boolean isComplete() throws IOException {
    return source.callLibrary(content::read) < 0
        && (expectedChecksum == NO_CHECKSUM || expectedChecksum == checksum.getValue());
  }
}
