package dev.longshore.core.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads what {@link BinaryEncoder} wrote. Other input is an {@link IllegalArgumentException}. */
public final class BinaryDecoder {
  private final byte[] bytes;
  private int position;

  public BinaryDecoder(byte[] bytes) {
    this.bytes = bytes;
  }

  public long readVarLong() {
    long value = 0;
    for (int shift = 0; shift < 64 && position < bytes.length; shift += 7) {
      byte next = bytes[position++];
      value |= (long) (next & 0x7F) << shift;
      if (next >= 0) {
        return (value >>> 1) ^ -(value & 1);
      }
    }
    throw new IllegalArgumentException("a varint is truncated");
  }

  /** Reads a count of items that follow, each of which takes at least one byte. */
  public int readCount() {
    long count = readVarLong();
    return checkRange(count, bytes.length - position);
  }

  public String readString() {
    int length = readCount();
    position += length;
    return length == 0 ? "" : new String(bytes, position - length, length, UTF_8);
  }

  public List<String> readStrings() {
    return readList(BinaryDecoder::readString);
  }

  public <T> List<T> readList(Function<BinaryDecoder, T> itemReader) {
    return Stream.generate(() -> itemReader.apply(this)).limit(readCount()).toList();
  }

  public boolean readBoolean() {
    return checkRange(readVarLong(), 1) == 1;
  }

  int readFixedInt() {
    position += checkRange(Integer.BYTES, bytes.length - position);
    return ByteBuffer.wrap(bytes).getInt(position - Integer.BYTES);
  }

  public <E> E readEnum(E[] constants) {
    return constants[checkRange(readVarLong(), constants.length - 1)];
  }

  byte[] readBytes() {
    return readPrefixedBytes(new byte[0], 0);
  }

  /** Returns the first {@code sharedLength} bytes of {@code previous}, then the stored bytes. */
  byte[] readPrefixedBytes(byte[] previous, long sharedLength) {
    int prefixLength = checkRange(sharedLength, previous.length);
    int length = readCount();
    byte[] value = Arrays.copyOf(previous, prefixLength + length);
    System.arraycopy(bytes, position, value, prefixLength, length);
    position += length;
    return value;
  }

  private static int checkRange(long value, int max) {
    if (value < 0 || value > max) {
      throw new IllegalArgumentException(value + " is out of range");
    }
    return (int) value;
  }
}
