package dev.longshore.format.archive;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;

/** Reports its offset after each read or skip, so that a listener can enforce a limit. */
public final class MeteredInputStream extends InputStream {
  private final InputStream input;
  private final LongConsumer offsetListener;
  private long offset;

  public MeteredInputStream(InputStream input, LongConsumer offsetListener) {
    this.input = input;
    this.offsetListener = offsetListener;
  }

  @Override
  public int read() throws IOException {
    int value = input.read();
    addBytes(value < 0 ? 0 : 1);
    return value;
  }

  @Override
  public int read(byte[] target, int start, int length) throws IOException {
    int count = input.read(target, start, length);
    addBytes(Math.max(0, count));
    return count;
  }

  @Override
  public void close() throws IOException {
    input.close();
  }

  private void addBytes(int count) {
    offset += count;
    offsetListener.accept(offset);
  }
}
