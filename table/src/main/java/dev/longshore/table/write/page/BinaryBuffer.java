package dev.longshore.table.write.page;

import dev.longshore.format.value.MutableColumnVector;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;

/** Strings or binary values, held as {@link PlainBinaries}. */
final class BinaryBuffer extends DictionaryValueBuffer {
  private static final int[] EMPTY = new int[0];

  private ByteSink data = new ByteSink();

  /** The position of each value. The rows of a constant, such as a file's path, share one. */
  private int[] positions = EMPTY;

  private long plainSize;
  private ByteSink dictionary = new ByteSink();
  private int[] entryPositions = EMPTY;

  /** Two words for each entry. */
  private long[] entryHeads = new long[0];

  @Override
  void appendValues(MutableColumnVector vector, int[] rows, int rowCount) {
    if (count + rowCount > positions.length) {
      positions =
          Arrays.copyOf(positions, ByteSink.computeCapacity(positions.length, count + rowCount));
    }
    int start = data.size;
    if (isConstant(rows, rowCount)) {
      copyValues(vector, rows, 1);
      Arrays.fill(positions, count, count + rowCount, start);
      plainSize += (long) (data.size - start) * rowCount;
    } else {
      copyValues(vector, rows, rowCount);
      plainSize += data.size - start;
    }
    count += rowCount;
  }

  private static boolean isConstant(int[] rows, int rowCount) {
    return Arrays.mismatch(rows, 0, rowCount - 1, rows, 1, rowCount) < 0;
  }

  private void copyValues(MutableColumnVector vector, int[] rows, int rowCount) {
    long[] words = vector.getWords();
    long totalLength = (long) rowCount * Integer.BYTES;
    for (int index = 0; index < rowCount; index++) {
      totalLength += (int) words[rows[index]];
    }
    byte[] source = vector.getByteData();
    byte[] target = data.reserveBytes(totalLength);
    int position = data.size;
    for (int index = 0; index < rowCount; index++) {
      long word = words[rows[index]];
      int length = (int) word;
      positions[count + index] = position;
      ByteSink.INT.set(target, position, length);
      position += Integer.BYTES;
      int offset = (int) (word >>> Integer.SIZE);
      if (length <= 2 * Long.BYTES && offset <= source.length - 2 * Long.BYTES) {
        // Two whole words are quicker than a copy of variable length.
        ByteSink.LONG.set(target, position, (long) ByteSink.LONG.get(source, offset));
        ByteSink.LONG.set(
            target, position + Long.BYTES, (long) ByteSink.LONG.get(source, offset + Long.BYTES));
      } else {
        System.arraycopy(source, offset, target, position, length);
      }
      position += length;
    }
    data.size = position;
  }

  @Override
  long getPlainSize() {
    return plainSize;
  }

  @Override
  void encodePlain(ByteSink page, Statistics<?> statistics) {
    if (plainSize == data.size) {
      page.appendBytes(data.bytes, 0, data.size);
    } else {
      for (int index = 0; index < count; index++) {
        appendValue(positions[index], page);
      }
    }
    recordBounds(data.bytes, positions, count, statistics);
  }

  @Override
  void lookUpValues(int from, int to, char[] indexes) {
    int previousPosition = -1;
    int entry = 0;
    for (int index = from; index < to; index++) {
      if (positions[index] != previousPosition) {
        previousPosition = positions[index];
        entry = findOrAddEntry(previousPosition);
      }
      indexes[index] = (char) entry;
    }
  }

  private int findOrAddEntry(int position) {
    byte[] bytes = data.bytes;
    int length = PlainBinaries.getLength(bytes, position);
    long firstWord = PlainBinaries.readHeadWord(bytes, position, length, 0);
    long secondWord = PlainBinaries.readHeadWord(bytes, position, length, 1);
    int mask = slots.length - 1;
    int slot = PlainBinaries.hashValue(bytes, position, length, firstWord, secondWord) & mask;
    for (; slots[slot] != 0; slot = (slot + 1) & mask) {
      int entry = slots[slot] - 1;
      if (((entryHeads[2 * entry] ^ firstWord) | (entryHeads[2 * entry + 1] ^ secondWord)) == 0
          && (length <= PlainBinaries.HEAD_LENGTH
              || PlainBinaries.areTailsEqual(
                  bytes, position, dictionary.bytes, entryPositions[entry], length))) {
        return entry;
      }
    }
    entryHeads[2 * entryCount] = firstWord;
    entryHeads[2 * entryCount + 1] = secondWord;
    entryPositions[entryCount] = dictionary.size;
    appendValue(position, dictionary);
    slots[slot] = entryCount + 1;
    return entryCount++;
  }

  @Override
  void recordBounds(char[] indexes, Statistics<?> statistics) {
    boolean[] isUsed = new boolean[entryCount];
    for (int index = 0; index < count; index++) {
      isUsed[indexes[index]] = true;
    }
    int[] usedPositions = new int[entryCount];
    int usedCount = 0;
    for (int entry = 0; entry < entryCount; entry++) {
      usedPositions[usedCount] = entryPositions[entry];
      usedCount += isUsed[entry] ? 1 : 0;
    }
    recordBounds(dictionary.bytes, usedPositions, usedCount, statistics);
  }

  private static void recordBounds(
      byte[] bytes, int[] valuePositions, int valueCount, Statistics<?> statistics) {
    if (valueCount == 0) {
      return;
    }
    int min = valuePositions[0];
    int max = min;
    for (int index = 1; index < valueCount; index++) {
      int position = valuePositions[index];
      if (PlainBinaries.compareValues(bytes, position, max) > 0) {
        max = position;
      } else if (PlainBinaries.compareValues(bytes, position, min) < 0) {
        min = position;
      }
    }
    PlainBinaries.recordBounds(bytes, min, max, statistics);
  }

  @Override
  long getDictionarySize(int length) {
    return length == entryCount ? dictionary.size : entryPositions[length];
  }

  @Override
  int encodeDictionary(int length, ByteSink page) {
    page.appendBytes(dictionary.bytes, 0, (int) getDictionarySize(length));
    return length;
  }

  @Override
  void resizeEntries(int capacity) {
    entryPositions = Arrays.copyOf(entryPositions, capacity);
    entryHeads = Arrays.copyOf(entryHeads, 2 * capacity);
  }

  @Override
  int hashEntry(int entry) {
    int position = entryPositions[entry];
    int length = PlainBinaries.getLength(dictionary.bytes, position);
    return PlainBinaries.hashValue(
        dictionary.bytes, position, length, entryHeads[2 * entry], entryHeads[2 * entry + 1]);
  }

  @Override
  void clearDictionary() {
    super.clearDictionary();
    dictionary = new ByteSink();
  }

  @Override
  long getMemorySize() {
    long intCount =
        2L * entryHeads.length + positions.length + entryPositions.length + slots.length;
    return intCount * Integer.BYTES + data.bytes.length + dictionary.bytes.length;
  }

  @Override
  void releaseBuffer() {
    data = new ByteSink();
    positions = EMPTY;
  }

  @Override
  void clear() {
    super.clear();
    data.clear();
    plainSize = 0;
  }

  private void appendValue(int position, ByteSink target) {
    int length = Integer.BYTES + PlainBinaries.getLength(data.bytes, position);
    target.appendBytes(data.bytes, position, length);
  }
}
