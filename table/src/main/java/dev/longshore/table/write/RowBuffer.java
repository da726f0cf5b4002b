package dev.longshore.table.write;

import dev.longshore.format.value.MutableColumnVector;
import java.io.IOException;
import java.util.List;

/** Collects single rows in vectors of the table's columns, up to a batch's limits. */
final class RowBuffer {
  static final int MAX_SIZE = 4 << 20;

  private final MutableColumnVector struct;
  private final VectorBatch batch;
  private int rowCount;
  private long size;

  RowBuffer(List<WriteField> fields) {
    this.struct = new MutableColumnVector(WriteField.toSchema(fields), () -> rowCount);
    this.batch = new VectorBatch(fields.size());
  }

  /** Returns a struct vector with a field for each column. */
  MutableColumnVector getStruct() {
    return struct;
  }

  /** Returns the row that is being written, which is also the number of complete rows. */
  int getRowIndex() {
    return rowCount;
  }

  /** Completes a row of {@code rowSize} bytes, and returns whether the buffer is now full. */
  boolean commitRow(long rowSize) {
    struct.reserveRow(++rowCount);
    size += rowSize;
    return size >= MAX_SIZE || rowCount == VectorBatch.MAX_ROW_COUNT;
  }

  /** Writes the complete rows to {@code writer}, and clears the buffer. */
  void flushRows(BatchSink writer) throws IOException {
    if (rowCount > 0) {
      batch.setFields(struct, rowCount);
      writer.writeBatch(batch);
      struct.reset();
      rowCount = 0;
      size = 0;
    }
  }
}
