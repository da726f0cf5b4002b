package dev.longshore.spark.scan;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Returns the decoder's batches with a vector added for each constant column. */
final class ColumnarAssembler implements OutputAssembler {
  private final int[] ordinals;
  private final StructField[] constantFields;
  private InternalRow constantValues = InternalRow.empty();
  private @Nullable ColumnarBatch pendingBatch;

  ColumnarAssembler(OutputProjection projection) {
    ordinals = projection.getOrdinals();
    constantFields = projection.constant().fields();
  }

  @Override
  public void startFile(InternalRow values) {
    constantValues = values;
  }

  @Override
  public void addDecoded(Object decoded) {
    ColumnarBatch batch = (ColumnarBatch) decoded;
    int decodedCount = ordinals.length - constantFields.length;
    ColumnVector[] columns = new ColumnVector[ordinals.length];
    for (int i = 0; i < columns.length; i++) {
      int ordinal = ordinals[i];
      columns[i] =
          ordinal < decodedCount
              ? batch.column(ordinal)
              : createConstantVector(ordinal - decodedCount, batch.numRows());
    }
    pendingBatch = batch.numRows() == 0 ? null : new ColumnarBatch(columns, batch.numRows());
  }

  private ColumnVector createConstantVector(int ordinal, int rowCount) {
    ConstantColumnVector vector =
        new ConstantColumnVector(rowCount, constantFields[ordinal].dataType());
    ColumnVectorUtils.populate(vector, constantValues, ordinal);
    return vector;
  }

  @Override
  public @Nullable Object pollOutput() {
    ColumnarBatch next = pendingBatch;
    pendingBatch = null;
    return next;
  }
}
