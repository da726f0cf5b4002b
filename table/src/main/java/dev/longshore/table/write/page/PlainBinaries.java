package dev.longshore.table.write.page;

import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;

/**
 * Operations on binary values in plain encoding, a length followed by the bytes, in the padded
 * array of a {@link ByteSink}. A value is addressed by the position of its length.
 */
final class PlainBinaries {
  /**
   * The bytes that fit in a value's head: its first two words, which start with its length. Heads
   * are hashed and compared without a branch on the length, which would often be mispredicted.
   */
  static final int HEAD_LENGTH = 2 * Long.BYTES - Integer.BYTES;

  /** At index {@code n + 8}, the mask of a word's first {@code n} bytes, for n from -8 to 16. */
  private static final long[] HEAD_MASKS = new long[3 * Long.BYTES + 1];

  static {
    for (int index = Long.BYTES + 1; index < HEAD_MASKS.length; index++) {
      HEAD_MASKS[index] = (HEAD_MASKS[index - 1] << Byte.SIZE) | 0xff;
    }
  }

  private PlainBinaries() {}

  static int getLength(byte[] data, int position) {
    return (int) ByteSink.INT.get(data, position);
  }

  /** Returns word 0 or 1 of the head of a value, with zeros past its end. */
  static long readHeadWord(byte[] data, int position, int length, int wordIndex) {
    int maskIndex = Math.min(length, HEAD_LENGTH) + Integer.BYTES + (1 - wordIndex) * Long.BYTES;
    return readWord(data, position + wordIndex * Long.BYTES) & HEAD_MASKS[maskIndex];
  }

  static int hashValue(byte[] data, int position, int length, long firstWord, long secondWord) {
    long hash = mixWord(mixWord(0, firstWord), secondWord);
    if (length > HEAD_LENGTH) {
      int lastOffset = position + Integer.BYTES + length - Long.BYTES;
      for (int offset = position + 2 * Long.BYTES; offset < lastOffset; offset += Long.BYTES) {
        hash = mixWord(hash, readWord(data, offset));
      }
      hash = mixWord(hash, readWord(data, lastOffset));
    }
    return DictionaryValueBuffer.hashWord(hash);
  }

  /** Compares two values of {@code length} bytes past their heads. */
  static boolean areTailsEqual(
      byte[] data, int position, byte[] other, int otherPosition, int length) {
    int start = 2 * Long.BYTES;
    int end = Integer.BYTES + length;
    return Arrays.equals(
        data, position + start, position + end, other, otherPosition + start, otherPosition + end);
  }

  /** Compares two values of {@code data} as unsigned bytes. */
  static int compareValues(byte[] data, int left, int right) {
    int leftLength = getLength(data, left);
    int rightLength = getLength(data, right);
    int commonLength = Math.min(leftLength, rightLength);
    for (int offset = 0; offset < commonLength; offset += Long.BYTES) {
      long leftWord = readWord(data, left + Integer.BYTES + offset);
      long rightWord = readWord(data, right + Integer.BYTES + offset);
      if (leftWord != rightWord) {
        int shift = Long.numberOfTrailingZeros(leftWord ^ rightWord) & -Byte.SIZE;
        return offset + shift / Byte.SIZE < commonLength
            ? (int) ((leftWord >>> shift) & 0xff) - (int) ((rightWord >>> shift) & 0xff)
            : leftLength - rightLength;
      }
    }
    return leftLength - rightLength;
  }

  /**
   * Records bounds for the values from {@code min} to {@code max}. Long ones are truncated, since
   * they are retained for each page, but stay over {@link ColumnEncoder#MAX_BOUND_LENGTH}, which
   * marks them as inexact.
   */
  static void recordBounds(byte[] data, int min, int max, Statistics<?> statistics) {
    int limit = ColumnEncoder.MAX_BOUND_LENGTH + 1;
    byte[] lower = copyPrefix(data, min, Math.min(getLength(data, min), limit));
    int maxLength = getLength(data, max);
    int length = Math.min(maxLength, limit);
    while (length < maxLength && data[max + Integer.BYTES + length - 1] == (byte) 0xff) {
      length++;
    }
    byte[] upper = copyPrefix(data, max, length);
    if (length < maxLength) {
      upper[length - 1]++;
    }
    statistics.updateStats(Binary.fromConstantByteArray(lower));
    statistics.updateStats(Binary.fromConstantByteArray(upper));
  }

  private static byte[] copyPrefix(byte[] data, int position, int length) {
    return Arrays.copyOfRange(data, position + Integer.BYTES, position + Integer.BYTES + length);
  }

  private static long readWord(byte[] data, int offset) {
    return (long) ByteSink.LONG.get(data, offset);
  }

  private static long mixWord(long hash, long word) {
    return Long.rotateLeft((hash ^ word) * 0xc2b2ae3d27d4eb4fL, 31);
  }
}
