package dev.longshore.core.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;

/** Writes the numbers and strings of stored state; {@link BinaryDecoder} reads them. */
public final class BinaryEncoder {
  private byte[] bytes = new byte[64];
  private int size;

  /** A zigzag varint, so that small differences of either sign take one byte. */
  public BinaryEncoder writeVarLong(long value) {
    ensureCapacity(10);
    long remaining = (value << 1) ^ (value >> 63);
    while ((remaining & ~0x7FL) != 0) {
      bytes[size++] = (byte) (remaining | 0x80);
      remaining >>>= 7;
    }
    bytes[size++] = (byte) remaining;
    return this;
  }

  public BinaryEncoder writeString(String value) {
    return value.isEmpty() ? writeVarLong(0) : writeBytes(value.getBytes(UTF_8), 0);
  }

  public BinaryEncoder writeStrings(Collection<String> values) {
    writeVarLong(values.size());
    values.forEach(this::writeString);
    return this;
  }

  public BinaryEncoder writeBoolean(boolean value) {
    return writeVarLong(value ? 1 : 0);
  }

  BinaryEncoder writeFixedInt(int value) {
    ensureCapacity(Integer.BYTES);
    ByteBuffer.wrap(bytes).putInt(size, value);
    size += Integer.BYTES;
    return this;
  }

  public BinaryEncoder writeEnum(Enum<?> value) {
    return writeVarLong(getOrdinal(value));
  }

  BinaryEncoder writeBytes(byte[] value, int from) {
    int length = value.length - from;
    writeVarLong(length);
    ensureCapacity(length);
    System.arraycopy(value, from, bytes, size, length);
    size += length;
    return this;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  @SuppressWarnings("EnumOrdinal") // The order of each stored enum is part of the format.
  private static int getOrdinal(Enum<?> value) {
    return value.ordinal();
  }

  private void ensureCapacity(int byteCount) {
    if (size + byteCount > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + byteCount, 2 * bytes.length));
    }
  }
}
