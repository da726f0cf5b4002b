package dev.longshore.spark.scan;

import dev.longshore.spark.shim.SparkInternals;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Projects to {@link UnsafeRow}s, which Spark requires of a row-based scan. */
final class ProjectedRowAssembler implements OutputAssembler {
  private final UnsafeProjection projection;
  private final boolean hasConstantColumns;
  private final JoinedRow joined = new JoinedRow();
  private @Nullable InternalRow row;
  private @Nullable ColumnarBatch batch;
  private int nextRowIndex;

  ProjectedRowAssembler(OutputProjection layout) {
    int[] ordinals = layout.getOrdinals();
    StructField[] fields = layout.required().fields();
    projection =
        SparkInternals.createProjection(
            IntStream.range(0, fields.length)
                .mapToObj(i -> new BoundReference(ordinals[i], fields[i].dataType(), true))
                .toList());
    hasConstantColumns = layout.constant().fields().length > 0;
  }

  @Override
  public void startFile(InternalRow constantValues) {
    joined.withRight(constantValues);
  }

  @Override
  public void addDecoded(Object decoded) {
    if (decoded instanceof ColumnarBatch rows) {
      batch = rows;
      nextRowIndex = 0;
    } else {
      row = (InternalRow) decoded;
    }
  }

  @Override
  public @Nullable Object pollOutput() {
    InternalRow next = row;
    row = null;
    if (batch != null && nextRowIndex < batch.numRows()) {
      next = batch.getRow(nextRowIndex++);
    } else {
      batch = null;
    }
    if (next == null || (next instanceof UnsafeRow && !hasConstantColumns)) {
      return next;
    }
    return projection.apply(hasConstantColumns ? joined.withLeft(next) : next);
  }
}
