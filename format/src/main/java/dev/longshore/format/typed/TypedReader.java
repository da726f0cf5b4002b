package dev.longshore.format.typed;

import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads files sequentially, in their own types. Call {@link #openFile}, then {@link #selectFields}.
 */
public sealed interface TypedReader extends Closeable {
  /**
   * Opens a file and returns its schema, which can contain {@link LogicalType}s. Files with equal
   * schemas should return the same instance, because callers cache by identity.
   */
  StructType openFile(SeekableFileStream file) throws IOException;

  /** Whether the open file's fields are matched to a declared schema by position. */
  default boolean isPositional() {
    return false;
  }

  /** Whether {@link #setFilters} never skips a part of the open file that has a NaN. */
  default boolean statisticsRevealNaN() {
    return false;
  }

  /**
   * Lets the reader skip rows of the open file that fail a filter. Precedes {@link #selectFields}.
   */
  default void setFilters(List<Filter> filters) {}

  /** Returns how many rows the filters skipped in the split that was last read to its end. */
  default long getSkippedRowCount() {
    return 0;
  }

  /** Selects the top-level fields to read, by their ascending indexes in the file's schema. */
  void selectFields(List<Integer> fields) throws IOException;

  /** A reader that fills column vectors. */
  non-sealed interface Columnar extends TypedReader {
    @Nullable ColumnarBatch nextBatch() throws IOException;
  }

  /** A reader that returns one row at a time. */
  non-sealed interface RowBased extends TypedReader {
    @Nullable InternalRow nextRow() throws IOException;
  }

  /** Creates a reader in a task. */
  @FunctionalInterface
  interface Factory extends Serializable {
    TypedReader createReader();
  }
}
