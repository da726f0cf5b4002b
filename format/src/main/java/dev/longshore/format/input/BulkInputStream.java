package dev.longshore.format.input;

import java.io.IOException;
import java.io.InputStream;

/** An input stream that is defined by its bulk read alone. */
abstract class BulkInputStream extends InputStream {
  /** Reads at least one of {@code length > 0} bytes and returns their count, or -1 at the end. */
  protected abstract int readBytes(byte[] target, int offset, int length) throws IOException;

  @Override
  public final int read(byte[] target, int offset, int length) throws IOException {
    return length == 0 ? 0 : readBytes(target, offset, length);
  }

  @Override
  public final int read() throws IOException {
    byte[] single = new byte[1];
    return readBytes(single, 0, 1) < 0 ? -1 : single[0] & 0xFF;
  }
}
