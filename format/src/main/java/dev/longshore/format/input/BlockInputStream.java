package dev.longshore.format.input;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;

/** Reads a format that consists of blocks, each of which a library decompresses in one call. */
abstract class BlockInputStream extends BulkInputStream {
  /** The highest compression ratio of LZ4. */
  private static final int MAX_LZ4_RATIO = 255;

  protected final DataInputStream input;
  private ByteBuffer content = ByteBuffer.allocate(0);

  BlockInputStream(InputStream input) {
    this.input = new DataInputStream(input);
  }

  /** Returns the next content, which may be empty, or null at the end of the file. */
  protected abstract @Nullable ByteBuffer readBlock() throws IOException;

  @Override
  protected final int readBytes(byte[] target, int offset, int length) throws IOException {
    while (!content.hasRemaining()) {
      ByteBuffer block = readBlock();
      if (block == null) {
        return -1;
      }
      content = block;
    }
    int count = Math.min(length, content.remaining());
    content.get(target, offset, count);
    return count;
  }

  protected final boolean isAtEof() throws IOException {
    input.mark(1);
    boolean isAtEof = input.read() < 0;
    input.reset();
    return isAtEof;
  }

  /** Reads exactly {@code length} bytes, allocating only as many as the file has. */
  protected final byte[] readFully(int length) throws IOException {
    byte[] bytes = input.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return bytes;
  }

  /** Returns the content of an LZ4 block, or throws if it exceeds {@code maxLength} bytes. */
  protected static ByteBuffer decompressLz4(byte[] block, int maxLength) {
    byte[] target = new byte[(int) Math.min(maxLength, (long) block.length * MAX_LZ4_RATIO)];
    int length = LZ4Factory.fastestInstance().safeDecompressor().decompress(block, target);
    return ByteBuffer.wrap(target, 0, length);
  }
}
