package dev.longshore.format.input;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.commons.codec.digest.XXHash32;
import org.jspecify.annotations.Nullable;

/**
 * Reads the LZ4 frame format. Python and Arrow write linked blocks, which lz4-java rejects and
 * Commons Compress reads at under 10 MB/s.
 */
final class Lz4FramesInputStream extends BlockInputStream {
  private static final int FRAME_MAGIC = 0x184D2204;
  private static final int SKIPPABLE_FRAME_MAGIC = 0x184D2A50;

  private static final int VERSION_AND_DICTIONARY_MASK = 0xC1;
  private static final int VERSION_1_WITHOUT_DICTIONARY = 0x40;
  private static final int INDEPENDENT_BLOCKS = 0x20;
  private static final int BLOCK_CHECKSUM = 0x10;
  private static final int CONTENT_SIZE = 0x08;
  private static final int CONTENT_CHECKSUM = 0x04;

  private static final int WINDOW_SIZE = 64 << 10;
  private static final int MAX_TOKEN_LITERAL_LENGTH = 15;

  private final XXHash32 contentHash = new XXHash32();
  private boolean isInFrame;
  private int flags;
  private int maxBlockLength;

  /** The end of the frame's content so far, to which a linked block may refer. */
  private byte[] history = new byte[0];

  Lz4FramesInputStream(InputStream input) {
    super(input);
  }

  @Override
  protected @Nullable ByteBuffer readBlock() throws IOException {
    while (!isInFrame) {
      if (isAtEof()) {
        return null;
      }
      readFrameHeader();
    }
    int header = readLittleEndianInt();
    if (header == 0) {
      checkFrame(
          !hasFlag(CONTENT_CHECKSUM) || readLittleEndianInt() == (int) contentHash.getValue());
      isInFrame = false;
      return ByteBuffer.allocate(0);
    }
    int length = header & Integer.MAX_VALUE;
    checkFrame(length <= maxBlockLength);
    byte[] block = readFully(length);
    checkFrame(!hasFlag(BLOCK_CHECKSUM) || readLittleEndianInt() == computeHash(block));
    ByteBuffer content = decodeBlock(block, header > 0);
    int end = content.arrayOffset() + content.limit();
    if (hasFlag(CONTENT_CHECKSUM)) {
      contentHash.update(content.array(), end - content.remaining(), content.remaining());
    }
    if (!hasFlag(INDEPENDENT_BLOCKS)) {
      history = Arrays.copyOfRange(content.array(), Math.max(0, end - WINDOW_SIZE), end);
    }
    return content;
  }

  private void readFrameHeader() throws IOException {
    int magic = readLittleEndianInt();
    if ((magic & ~0xF) == SKIPPABLE_FRAME_MAGIC) {
      input.skipNBytes(Integer.toUnsignedLong(readLittleEndianInt()));
      return;
    }
    flags = input.readUnsignedByte();
    checkFrame(magic == FRAME_MAGIC);
    checkFrame((flags & VERSION_AND_DICTIONARY_MASK) == VERSION_1_WITHOUT_DICTIONARY);
    byte[] descriptor = new byte[2 + (hasFlag(CONTENT_SIZE) ? Long.BYTES : 0)];
    descriptor[0] = (byte) flags;
    input.readFully(descriptor, 1, descriptor.length - 1);
    checkFrame(input.readByte() == (byte) (computeHash(descriptor) >> Byte.SIZE));
    maxBlockLength = 256 << (2 * ((descriptor[1] >> 4) & 7));
    contentHash.reset();
    history = new byte[0];
    isInFrame = true;
  }

  /** Returns the history followed by the block's content, positioned at the latter. */
  private ByteBuffer decodeBlock(byte[] block, boolean isCompressed) {
    ByteBuffer content =
        isCompressed
            ? decompressLz4(prependHistory(block), history.length + maxBlockLength)
            : ByteBuffer.allocate(history.length + block.length).put(history).put(block);
    return content.position(history.length);
  }

  /** Makes a linked block independent, by adding the history to its first run of literals. */
  private byte[] prependHistory(byte[] block) {
    if (history.length == 0) {
      return block;
    }
    int literalLength = (block[0] & 0xFF) >> 4;
    int literalStart = 1;
    for (boolean hasMore = literalLength == MAX_TOKEN_LITERAL_LENGTH; hasMore; ) {
      literalLength += block[literalStart] & 0xFF;
      hasMore = block[literalStart++] == (byte) 0xFF;
    }
    literalLength += history.length;
    ByteArrayOutputStream merged = new ByteArrayOutputStream(block.length + 2 * history.length);
    merged.write((Math.min(literalLength, MAX_TOKEN_LITERAL_LENGTH) << 4) | (block[0] & 0xF));
    for (int rest = literalLength - MAX_TOKEN_LITERAL_LENGTH; rest >= 0; rest -= 0xFF) {
      merged.write(Math.min(rest, 0xFF));
    }
    merged.writeBytes(history);
    merged.write(block, literalStart, block.length - literalStart);
    return merged.toByteArray();
  }

  private boolean hasFlag(int flag) {
    return (flags & flag) != 0;
  }

  private int readLittleEndianInt() throws IOException {
    return Integer.reverseBytes(input.readInt());
  }

  private static int computeHash(byte[] bytes) {
    XXHash32 hash = new XXHash32();
    hash.update(bytes, 0, bytes.length);
    return (int) hash.getValue();
  }

  private static void checkFrame(boolean isValid) throws IOException {
    if (!isValid) {
      throw new IOException("an LZ4 frame has an invalid header, block length or checksum");
    }
  }
}
