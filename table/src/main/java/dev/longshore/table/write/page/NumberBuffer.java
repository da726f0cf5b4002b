package dev.longshore.table.write.page;

import dev.longshore.format.value.MutableColumnVector;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Values of 32 or 64 bits. As in a vector, a float is held as the bits of a double. */
final class NumberBuffer extends DictionaryValueBuffer {
  private static final long[] EMPTY = new long[0];

  private final PrimitiveTypeName type;
  private final boolean isDecimal;
  private final boolean isFloating;
  private final int width;
  private long[] values = EMPTY;
  private long[] entries = EMPTY;

  NumberBuffer(PrimitiveType column) {
    this.type = column.getPrimitiveTypeName();
    this.isDecimal = column.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation;
    this.isFloating = type == PrimitiveTypeName.FLOAT || type == PrimitiveTypeName.DOUBLE;
    boolean isNarrow = type == PrimitiveTypeName.INT32 || type == PrimitiveTypeName.FLOAT;
    this.width = isNarrow ? Integer.BYTES : Long.BYTES;
  }

  @Override
  void appendValues(MutableColumnVector vector, int[] rows, int rowCount) {
    if (count + rowCount > values.length) {
      values = Arrays.copyOf(values, ByteSink.computeCapacity(values.length, count + rowCount));
    }
    long[] words = vector.getWords();
    long[] target = values;
    int start = count;
    for (int index = 0; index < rowCount; index++) {
      target[start + index] = words[rows[index]];
    }
    if (isDecimal) {
      byte[] kinds = vector.getKinds();
      for (int index = 0; index < rowCount; index++) {
        if (kinds[rows[index]] == MutableColumnVector.RANGE) {
          target[start + index] = new BigInteger(vector.getBinary(rows[index])).longValueExact();
        }
      }
    }
    count += rowCount;
  }

  @Override
  long getPlainSize() {
    return (long) count * width;
  }

  @Override
  void encodePlain(ByteSink page, Statistics<?> statistics) {
    encodeNumbers(values, count, page);
    recordBounds(statistics);
  }

  @Override
  void lookUpValues(int from, int to, char[] indexes) {
    int[] table = slots;
    long[] keys = entries;
    int mask = table.length - 1;
    for (int index = from; index < to; index++) {
      long value = values[index];
      int slot = hashWord(value) & mask;
      int entry;
      while ((entry = table[slot] - 1) >= 0 && keys[entry] != value) {
        slot = (slot + 1) & mask;
      }
      if (entry < 0) {
        entry = entryCount++;
        keys[entry] = value;
        table[slot] = entry + 1;
      }
      indexes[index] = (char) entry;
    }
  }

  @Override
  void recordBounds(char[] indexes, Statistics<?> statistics) {
    recordBounds(statistics);
  }

  private void recordBounds(Statistics<?> statistics) {
    if (count == 0) {
      return;
    }
    // Inverting the magnitude of negative doubles makes their bits sort as signed integers.
    long magnitudeMask = isFloating ? Long.MAX_VALUE : 0;
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    long[] source = values;
    for (int index = 0; index < count; index++) {
      long key = source[index] ^ ((source[index] >> 63) & magnitudeMask);
      min = Math.min(min, key);
      max = Math.max(max, key);
    }
    recordValue(min ^ ((min >> 63) & magnitudeMask), statistics);
    recordValue(max ^ ((max >> 63) & magnitudeMask), statistics);
  }

  /** A NaN of either sign is an extreme key. It becomes the maximum, so readers ignore bounds. */
  private void recordValue(long word, Statistics<?> statistics) {
    switch (type) {
      case INT32 -> statistics.updateStats((int) word);
      case FLOAT -> statistics.updateStats((float) Double.longBitsToDouble(word));
      case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(word));
      default -> statistics.updateStats(word);
    }
  }

  @Override
  long getDictionarySize(int length) {
    return (long) length * width;
  }

  @Override
  int encodeDictionary(int length, ByteSink page) {
    encodeNumbers(entries, length, page);
    // In SQL the two zeros are equal, but readers skip a chunk whose dictionary lacks the exact
    // one.
    long[] zeros =
        isFloating
            ? Arrays.stream(entries, 0, length).filter(bits -> (bits << 1) == 0).toArray()
            : EMPTY;
    if (zeros.length != 1) {
      return length;
    }
    encodeNumbers(new long[] {zeros[0] ^ Long.MIN_VALUE}, 1, page);
    return length + 1;
  }

  @Override
  void resizeEntries(int capacity) {
    entries = Arrays.copyOf(entries, capacity);
  }

  @Override
  int hashEntry(int entry) {
    return hashWord(entries[entry]);
  }

  @Override
  long getMemorySize() {
    return ((long) values.length + entries.length) * Long.BYTES + 4L * slots.length;
  }

  @Override
  void releaseBuffer() {
    values = EMPTY;
  }

  private void encodeNumbers(long[] words, int length, ByteSink page) {
    byte[] bytes = page.reserveBytes((long) length * width);
    int start = page.size;
    if (width == Long.BYTES) {
      ByteBuffer.wrap(bytes, start, length * width)
          .order(ByteOrder.LITTLE_ENDIAN)
          .asLongBuffer()
          .put(words, 0, length);
    } else {
      boolean isFloat = type == PrimitiveTypeName.FLOAT;
      for (int index = 0; index < length; index++) {
        long word = words[index];
        int bits =
            isFloat ? Float.floatToRawIntBits((float) Double.longBitsToDouble(word)) : (int) word;
        ByteSink.INT.set(bytes, start + index * Integer.BYTES, bits);
      }
    }
    page.size += length * width;
  }
}
