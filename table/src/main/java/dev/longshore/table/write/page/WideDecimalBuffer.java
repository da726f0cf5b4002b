package dev.longshore.table.write.page;

import dev.longshore.format.value.MutableColumnVector;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;

/** Decimals of over 18 digits, as big-endian two's complement integers of a fixed width. */
final class WideDecimalBuffer extends ValueBuffer {
  private final int width;
  private ByteSink data = new ByteSink();

  WideDecimalBuffer(int width) {
    this.width = width;
  }

  @Override
  void appendValues(MutableColumnVector vector, int[] rows, int rowCount) {
    byte[] target = data.reserveBytes((long) rowCount * width);
    byte[] kinds = vector.getKinds();
    byte[] source = vector.getByteData();
    long[] words = vector.getWords();
    for (int index = 0; index < rowCount; index++) {
      long word = words[rows[index]];
      int start = data.size;
      int end = start + width;
      if (kinds[rows[index]] == MutableColumnVector.NUMBER) {
        // The width is at least 9, so two words cover it.
        ByteSink.LONG.set(target, start, word >> 63);
        ByteSink.LONG.set(target, end - Long.BYTES, Long.reverseBytes(word));
      } else {
        int offset = (int) (word >>> Integer.SIZE);
        int length = (int) word;
        Arrays.fill(target, start, end - length, (byte) (source[offset] >> 7));
        System.arraycopy(source, offset, target, end - length, length);
      }
      data.size = end;
    }
    count += rowCount;
  }

  @Override
  long getPlainSize() {
    return data.size;
  }

  @Override
  void encodePlain(ByteSink page, Statistics<?> statistics) {
    if (count == 0) {
      return;
    }
    page.appendBytes(data.bytes, 0, data.size);
    int min = 0;
    int max = 0;
    for (int position = width; position < data.size; position += width) {
      if (compareValues(position, min) < 0) {
        min = position;
      } else if (compareValues(position, max) > 0) {
        max = position;
      }
    }
    statistics.updateStats(copyValue(min));
    statistics.updateStats(copyValue(max));
  }

  @Override
  long getMemorySize() {
    return data.bytes.length;
  }

  @Override
  void releaseBuffer() {
    data = new ByteSink();
  }

  @Override
  void clear() {
    super.clear();
    data.clear();
  }

  private int compareValues(int left, int right) {
    int order = Long.compare(readWord(left), readWord(right));
    int tail = width - Long.BYTES;
    return order != 0 ? order : Long.compareUnsigned(readWord(left + tail), readWord(right + tail));
  }

  private long readWord(int position) {
    return Long.reverseBytes((long) ByteSink.LONG.get(data.bytes, position));
  }

  private Binary copyValue(int position) {
    return Binary.fromConstantByteArray(Arrays.copyOfRange(data.bytes, position, position + width));
  }
}
