package dev.longshore.table.write.page;

import dev.longshore.format.value.MutableColumnVector;
import org.apache.parquet.column.statistics.Statistics;

/** The non-null values of the page that is being filled. */
abstract class ValueBuffer {
  int count;

  /** Appends the values of the first {@code rowCount} of {@code rows}, none of which is null. */
  abstract void appendValues(MutableColumnVector vector, int[] rows, int rowCount);

  /** Returns the size of the values in plain encoding. */
  abstract long getPlainSize();

  /** Appends the values to {@code page} in plain encoding, and records their bounds. */
  abstract void encodePlain(ByteSink page, Statistics<?> statistics);

  abstract long getMemorySize();

  /** Frees the arrays of an empty buffer. */
  abstract void releaseBuffer();

  void clear() {
    count = 0;
  }
}
