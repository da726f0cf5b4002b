package dev.longshore.table.write;

import dev.longshore.format.value.MutableColumnVector;
import java.util.List;
import java.util.function.IntSupplier;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.jspecify.annotations.Nullable;

/** Presents input vectors as the table's columns, and copies only those that do not match. */
final class BatchConverter {
  private static final int MIN_COLUMN_SIZE = 4 << 10;

  private final List<WriteField> fields;
  private final ValueCopier.StructCopier mapping;
  private final boolean[] isIdentity;
  private final @Nullable CopiedColumn[] copies;
  private final VectorBatch batch;
  private final int[] inputRows = new int[VectorBatch.MAX_ROW_COUNT];

  /** A dictionary lets a small input vector expand to any size, so copies are limited in bytes. */
  private final long maxColumnSize;

  private int rowLimit = VectorBatch.MAX_ROW_COUNT;

  BatchConverter(List<WriteField> fields, ValueCopier.StructCopier mapping) {
    this.fields = fields;
    this.mapping = mapping;
    this.isIdentity = new boolean[fields.size()];
    for (int column = 0; column < isIdentity.length; column++) {
      int inputIndex = mapping.getInputIndex(column);
      isIdentity[column] = inputIndex >= 0 && mapping.getCopier(inputIndex).isIdentity();
    }
    this.copies = new CopiedColumn[fields.size()];
    this.batch = new VectorBatch(fields.size());
    this.maxColumnSize = Math.max(MIN_COLUMN_SIZE, 2L * RowBuffer.MAX_SIZE / fields.size());
  }

  /**
   * Converts at least one of the rows from index {@code from} to {@code to}. The result is valid
   * until the next call.
   *
   * @param selectedRows the row for each index; null if that is the index itself
   */
  VectorBatch convertRows(ColumnVector[] columns, int @Nullable [] selectedRows, int from, int to) {
    int count = Math.min(to - from, rowLimit);
    int[] rows = inputRows;
    if (selectedRows != null) {
      System.arraycopy(selectedRows, from, rows, 0, count);
    } else if (from == 0) {
      rows = VectorBatch.SEQUENTIAL_ROWS;
    } else {
      for (int index = 0; index < count; index++) {
        rows[index] = from + index;
      }
    }
    int convertedCount = count;
    for (int column = 0; column < copies.length; column++) {
      int inputIndex = mapping.getInputIndex(column);
      if (isIdentity[column] && columns[inputIndex] instanceof MutableColumnVector vector) {
        batch.vectors[column] = vector;
        batch.rows[column] = rows;
        continue;
      }
      CopiedColumn copy = getCopy(column);
      batch.vectors[column] = copy.vector;
      batch.rows[column] = VectorBatch.CONSTANT_ROWS;
      if (inputIndex < 0) {
        continue;
      }
      ValueCopier copier = mapping.getCopier(inputIndex);
      if (columns[inputIndex] instanceof ConstantColumnVector) {
        copy.copyRows(copier, columns[inputIndex], VectorBatch.CONSTANT_ROWS, 1);
      } else {
        convertedCount = copy.copyRows(copier, columns[inputIndex], rows, convertedCount);
        batch.rows[column] = VectorBatch.SEQUENTIAL_ROWS;
      }
    }
    // Otherwise earlier columns would copy many rows again for each short batch.
    int nextLimit = convertedCount < count ? convertedCount : rowLimit + rowLimit / 8 + 1;
    rowLimit = Math.min(nextLimit, VectorBatch.MAX_ROW_COUNT);
    batch.rowCount = convertedCount;
    return batch;
  }

  private CopiedColumn getCopy(int column) {
    CopiedColumn copy = copies[column];
    if (copy == null) {
      copy = new CopiedColumn(fields.get(column));
      copies[column] = copy;
    }
    return copy;
  }

  private final class CopiedColumn implements IntSupplier {
    final MutableColumnVector vector;
    private int rowCount;

    CopiedColumn(WriteField field) {
      this.vector = new MutableColumnVector(field.type(), this);
    }

    @Override
    public int getAsInt() {
      return rowCount;
    }

    /** Returns how many of the {@code count} rows were copied before the size limit. */
    int copyRows(ValueCopier copier, ColumnVector source, int[] rows, int count) {
      vector.reset();
      ColumnarArray values = new ColumnarArray(source, 0, Integer.MAX_VALUE);
      long size = 0;
      for (rowCount = 0; rowCount < count && size < maxColumnSize; rowCount++) {
        vector.reserveRow(rowCount);
        size += copier.copyValue(values, rows[rowCount], vector, rowCount);
      }
      return rowCount;
    }
  }
}
