package dev.longshore.format.input;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/**
 * Reads all members of a gzip file and skips zero padding after each. Commons Compress rejects such
 * padding, and the JDK ignores whatever follows a member, even a truncated member.
 */
final class GzipMembersInputStream extends BulkInputStream {
  private final InputStream input;
  private InputStream member;

  GzipMembersInputStream(InputStream input) throws IOException {
    this.input = input;
    this.member = new GzipCompressorInputStream(input);
  }

  @Override
  protected int readBytes(byte[] target, int offset, int length) throws IOException {
    int count = member.read(target, offset, length);
    while (count < 0 && skipPadding()) {
      member = new GzipCompressorInputStream(input);
      count = member.read(target, offset, length);
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    member.close();
  }

  /** Returns whether any data follows the padding. */
  private boolean skipPadding() throws IOException {
    int next;
    do {
      input.mark(1);
      next = input.read();
    } while (next == 0);
    input.reset();
    return next > 0;
  }
}
