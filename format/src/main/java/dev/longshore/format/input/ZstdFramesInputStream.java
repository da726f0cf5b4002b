package dev.longshore.format.input;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

/**
 * Reads all frames of a Zstandard file. zstd-jni ignores a truncated frame if it arrives in the
 * same read as the end of the previous frame, so the last byte of the file is given a read of its
 * own.
 */
final class ZstdFramesInputStream extends FilterInputStream {
  ZstdFramesInputStream(InputStream input) throws IOException {
    super(new ZstdInputStreamNoFinalizer(new LastByteDeferringInputStream(input)));
  }

  private static final class LastByteDeferringInputStream extends PushbackInputStream {
    LastByteDeferringInputStream(InputStream input) {
      super(input);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = super.read(target, offset, length);
      if (count > 1) {
        count--;
        unread(target[offset + count]);
      }
      return count;
    }
  }
}
