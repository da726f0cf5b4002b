package dev.longshore.format.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * Reads Hadoop's block format for LZ4 and Snappy. A block is its uncompressed length followed by
 * chunks, each with its compressed length. Hadoop's own reader treats truncation as the end of
 * file.
 */
final class HadoopBlockInputStream extends BlockInputStream {
  /** Hadoop's default is 256 KB. The limit bounds what an invalid length can allocate. */
  private static final int MAX_CHUNK_LENGTH = 64 << 20;

  private interface ChunkCodec {
    /** Returns the content of a chunk, or throws if it exceeds {@code maxLength} bytes. */
    ByteBuffer decompress(byte[] chunk, int maxLength) throws IOException;
  }

  private final ChunkCodec codec;
  private int remainingBlockLength;

  private HadoopBlockInputStream(InputStream input, ChunkCodec codec) {
    super(input);
    this.codec = codec;
  }

  static InputStream ofLz4(InputStream input) {
    return new HadoopBlockInputStream(input, BlockInputStream::decompressLz4);
  }

  static InputStream ofSnappy(InputStream input) {
    return new HadoopBlockInputStream(input, HadoopBlockInputStream::decompressSnappy);
  }

  /** Whether the high byte of the first block or chunk length is zero, unlike in raw Snappy. */
  static boolean hasBlockHeader(byte[] head) {
    return head[0] == 0 || (head[0] > 0 && head.length > Integer.BYTES && head[Integer.BYTES] == 0);
  }

  @Override
  protected @Nullable ByteBuffer readBlock() throws IOException {
    while (remainingBlockLength == 0) {
      if (isAtEof()) {
        return null;
      }
      remainingBlockLength = readLength(Integer.MAX_VALUE);
    }
    byte[] chunk = readFully(readLength(MAX_CHUNK_LENGTH));
    ByteBuffer content = codec.decompress(chunk, Math.min(remainingBlockLength, MAX_CHUNK_LENGTH));
    remainingBlockLength -= content.remaining();
    return content;
  }

  private int readLength(int maxLength) throws IOException {
    int length = input.readInt();
    if (length < 0 || length > maxLength) {
      throw new IOException("%d is not a valid length of a Hadoop block".formatted(length));
    }
    return length;
  }

  private static ByteBuffer decompressSnappy(byte[] chunk, int maxLength) throws IOException {
    int length = Snappy.uncompressedLength(chunk);
    if (length < 0 || length > maxLength) {
      throw new IOException("a Snappy chunk is longer than its Hadoop block");
    }
    return ByteBuffer.wrap(Snappy.uncompress(chunk));
  }
}
