package dev.longshore.spark.scan;

import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Combines decoded and constant columns into the rows or batches that Spark requested. */
interface OutputAssembler {
  /** Sets the values of the {@link ConstantColumns} for the items that follow. */
  void startFile(InternalRow constantValues);

  /** Accepts a row or a batch from the decoder. */
  void addDecoded(Object decoded);

  /** Returns the next row or batch, or null when the added input is exhausted. */
  @Nullable Object pollOutput();
}
