package dev.longshore.table.write.page;

import java.util.Arrays;

/** A page's repetition or definition levels. While they are all equal, only a count is kept. */
final class LevelBuffer {
  private static final char[] EMPTY = new char[0];

  private final int maxLevel;
  private char[] levels = EMPTY;
  private int count;
  private boolean isUniform = true;
  private char uniformLevel;

  LevelBuffer(int maxLevel) {
    this.maxLevel = maxLevel;
  }

  void appendRun(char level, int length) {
    if (isUniform && (count == 0 || level == uniformLevel)) {
      uniformLevel = level;
    } else {
      reserveLevels(length);
      Arrays.fill(levels, count, count + length, level);
    }
    count += length;
  }

  void appendLevels(char[] source, int length) {
    reserveLevels(length);
    System.arraycopy(source, 0, levels, count, length);
    count += length;
  }

  /** Appends the levels to {@code page}, after their length in bytes, and clears them. */
  void flushLevels(ByteSink page) {
    if (maxLevel > 0) {
      int start = page.size;
      page.reserveBytes(Integer.BYTES);
      page.size += Integer.BYTES;
      int bitWidth = HybridEncoder.getBitWidth(maxLevel);
      if (isUniform) {
        HybridEncoder.encodeRun(uniformLevel, count, bitWidth, page);
      } else {
        HybridEncoder.encodeValues(levels, count, bitWidth, page);
      }
      ByteSink.INT.set(page.bytes, start, page.size - start - Integer.BYTES);
    }
    count = 0;
    isUniform = true;
  }

  long getMemorySize() {
    return (long) levels.length * Character.BYTES;
  }

  void releaseBuffer() {
    levels = EMPTY;
  }

  private void reserveLevels(int length) {
    long required = (long) count + length + HybridEncoder.GROUP_SIZE;
    if (required > levels.length) {
      levels = Arrays.copyOf(levels, ByteSink.computeCapacity(levels.length, required));
    }
    if (isUniform) {
      Arrays.fill(levels, 0, count, uniformLevel);
      isUniform = false;
    }
  }
}
