package dev.longshore.table.write.page;

import java.util.Arrays;

/** Parquet's hybrid of run-length encoding and bit packing, for widths of 1 to 16 bits. */
final class HybridEncoder {
  /** Values are packed in groups of this size. Input arrays need as many spare elements. */
  static final int GROUP_SIZE = 8;

  /** A shorter run saves less than its headers take. */
  private static final int MIN_RUN_BITS = 32;

  private HybridEncoder() {}

  static int getBitWidth(int maxValue) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(maxValue | 1);
  }

  static void encodeValues(char[] values, int count, int bitWidth, ByteSink output) {
    Arrays.fill(values, count, count + GROUP_SIZE, (char) 0);
    int minRunLength = Math.max(GROUP_SIZE, MIN_RUN_BITS / bitWidth);
    int packedFrom = 0;
    int index = 0;
    while (index + GROUP_SIZE <= count) {
      int runLength = isUniformGroup(values, index) ? getRunLength(values, index, count) : 0;
      if (runLength < minRunLength) {
        index += GROUP_SIZE;
      } else {
        packValues(values, packedFrom, index, bitWidth, output);
        encodeRun(values[index], runLength, bitWidth, output);
        index += runLength;
        packedFrom = index;
      }
    }
    packValues(values, packedFrom, count, bitWidth, output);
  }

  static void encodeRun(int value, int length, int bitWidth, ByteSink output) {
    output.appendVarint(length << 1);
    output.appendByte(value);
    if (bitWidth > Byte.SIZE) {
      output.appendByte(value >>> Byte.SIZE);
    }
  }

  private static boolean isUniformGroup(char[] values, int index) {
    int first = values[index];
    int difference = 0;
    for (int offset = 1; offset < GROUP_SIZE; offset++) {
      difference |= first ^ values[index + offset];
    }
    return difference == 0;
  }

  private static int getRunLength(char[] values, int from, int count) {
    int mismatch = Arrays.mismatch(values, from, count - 1, values, from + 1, count);
    return mismatch < 0 ? count - from : mismatch + 1;
  }

  private static void packValues(char[] values, int from, int to, int bitWidth, ByteSink output) {
    if (from == to) {
      return;
    }
    int groupCount = (to - from + GROUP_SIZE - 1) / GROUP_SIZE;
    output.appendVarint((groupCount << 1) | 1);
    byte[] bytes = output.reserveBytes((long) groupCount * bitWidth);
    int position = output.size;
    int halfBits = 4 * bitWidth;
    for (int index = from; index < to; index += GROUP_SIZE) {
      long low = packFourValues(values, index, bitWidth);
      long high = packFourValues(values, index + 4, bitWidth);
      // Two shifts, because Java reduces a distance of 64 to 0.
      ByteSink.LONG.set(bytes, position, low | (high << (halfBits - 1) << 1));
      ByteSink.LONG.set(bytes, position + Long.BYTES, high >>> (Long.SIZE - halfBits));
      position += bitWidth;
    }
    output.size = position;
  }

  private static long packFourValues(char[] values, int index, int bitWidth) {
    return values[index]
        | ((long) values[index + 1] << bitWidth)
        | ((long) values[index + 2] << (2 * bitWidth))
        | ((long) values[index + 3] << (3 * bitWidth));
  }
}
