package dev.longshore.table.write.page;

import dev.longshore.format.value.MutableColumnVector;
import org.apache.parquet.column.statistics.Statistics;

/** Booleans, one bit each. */
final class BooleanBuffer extends ValueBuffer {
  private ByteSink bits = new ByteSink();
  private long partialWord;
  private int trueCount;

  @Override
  void appendValues(MutableColumnVector vector, int[] rows, int rowCount) {
    long[] words = vector.getWords();
    byte[] bytes = bits.reserveBytes(rowCount / Byte.SIZE + Long.BYTES);
    long word = partialWord;
    int position = count;
    for (int index = 0; index < rowCount; index++) {
      word |= (words[rows[index]] & 1) << (position++ % Long.SIZE);
      if (position % Long.SIZE == 0) {
        ByteSink.LONG.set(bytes, bits.size, word);
        bits.size += Long.BYTES;
        trueCount += Long.bitCount(word);
        word = 0;
      }
    }
    partialWord = word;
    count = position;
  }

  @Override
  long getPlainSize() {
    return ((long) count + Byte.SIZE - 1) / Byte.SIZE;
  }

  @Override
  void encodePlain(ByteSink page, Statistics<?> statistics) {
    if (count > 0) {
      ByteSink.LONG.set(bits.bytes, bits.size, partialWord);
      page.appendBytes(bits.bytes, 0, (int) getPlainSize());
      int total = trueCount + Long.bitCount(partialWord);
      statistics.updateStats(total == count);
      statistics.updateStats(total > 0);
    }
  }

  @Override
  long getMemorySize() {
    return bits.bytes.length;
  }

  @Override
  void releaseBuffer() {
    bits = new ByteSink();
  }

  @Override
  void clear() {
    super.clear();
    bits.clear();
    partialWord = 0;
    trueCount = 0;
  }
}
