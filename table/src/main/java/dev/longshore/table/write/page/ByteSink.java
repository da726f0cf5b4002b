package dev.longshore.table.write.page;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;

/** A growable byte array with padding, so that words can be read and written across its end. */
final class ByteSink {
  static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Clearing keeps an array of up to this length. */
  private static final int MAX_RETAINED_BYTES = 4 << 20;

  private static final int PADDING = 2 * Long.BYTES;
  private static final byte[] EMPTY = new byte[0];

  byte[] bytes = EMPTY;
  int size;

  /** Ensures capacity for {@code length} more bytes, and returns the array. */
  byte[] reserveBytes(long length) {
    if (size + length + PADDING > bytes.length) {
      bytes = Arrays.copyOf(bytes, computeCapacity(bytes.length, size + length + PADDING));
    }
    return bytes;
  }

  void appendByte(int value) {
    reserveBytes(1)[size++] = (byte) value;
  }

  void appendBytes(byte[] source, int offset, int length) {
    System.arraycopy(source, offset, reserveBytes(length), size, length);
    size += length;
  }

  void appendVarint(int value) {
    int rest = value;
    for (; rest > 0x7f; rest >>>= 7) {
      appendByte(rest | 0x80);
    }
    appendByte(rest);
  }

  BytesInput toBytesInput() {
    return BytesInput.from(bytes, 0, size);
  }

  void clear() {
    size = 0;
    if (bytes.length > MAX_RETAINED_BYTES) {
      bytes = EMPTY;
    }
  }

  /** Grows by half, since the arrays of all columns tend to grow at the same row. */
  static int computeCapacity(int capacity, long requiredCapacity) {
    return Math.toIntExact(Math.max(requiredCapacity, capacity + capacity / 2L));
  }
}
