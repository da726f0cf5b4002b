package dev.longshore.format.input;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Finds the first of four byte values, testing eight bytes at a time. */
public final class ByteSearch {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private final long first;
  private final long second;
  private final long third;
  private final long fourth;

  /** To search for fewer values, repeat one. */
  public ByteSearch(int first, int second, int third, int fourth) {
    this.first = broadcastByte(first);
    this.second = broadcastByte(second);
    this.third = broadcastByte(third);
    this.fourth = broadcastByte(fourth);
  }

  /** Returns the index of the first match, or {@code to} if there is none. */
  public int findFirst(byte[] bytes, int from, int to) {
    int index = from;
    for (; index <= to - Long.BYTES; index += Long.BYTES) {
      long matches = matchBytes((long) WORDS.get(bytes, index));
      if (matches != 0) {
        return index + Long.numberOfTrailingZeros(matches) / Byte.SIZE;
      }
    }
    while (index < to && matchBytes(broadcastByte(bytes[index])) == 0) {
      index++;
    }
    return index;
  }

  /** Returns the eight bytes at {@code index} as a little-endian word, zero-padded past the end. */
  public static long readWord(byte[] bytes, int index) {
    return index <= bytes.length - Long.BYTES
        ? (long) WORDS.get(bytes, index)
        : (long) WORDS.get(Arrays.copyOfRange(bytes, index, index + Long.BYTES), 0);
  }

  /** Like {@link #readWord}, where the array is known to have eight bytes at {@code index}. */
  public static long readPaddedWord(byte[] bytes, int index) {
    return (long) WORDS.get(bytes, index);
  }

  /** Returns the index of the first byte that is not ASCII, or {@code to} if there is none. */
  static int findNonAscii(byte[] bytes, int from, int to) {
    int index = from;
    for (; index <= to - Long.BYTES; index += Long.BYTES) {
      long high = (long) WORDS.get(bytes, index) & HIGH_BITS;
      if (high != 0) {
        return index + Long.numberOfTrailingZeros(high) / Byte.SIZE;
      }
    }
    while (index < to && bytes[index] >= 0) {
      index++;
    }
    return index;
  }

  /** Sets the high bit of each byte that matches, and possibly of some after the first match. */
  public long matchBytes(long word) {
    return (markZeroBytes(word ^ first)
            | markZeroBytes(word ^ second)
            | markZeroBytes(word ^ third)
            | markZeroBytes(word ^ fourth))
        & HIGH_BITS;
  }

  /** Sets the high bit of the lowest zero byte, and of none below it. */
  private static long markZeroBytes(long word) {
    return (word - LOW_BITS) & ~word;
  }

  private static long broadcastByte(int value) {
    return (value & 0xFF) * LOW_BITS;
  }
}
