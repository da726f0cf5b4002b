package dev.longshore.format.record;

import static java.util.Objects.requireNonNull;

import dev.longshore.format.value.MutableColumnVector;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** The vectors that a decoder fills, and the output columns among them as a batch. */
public final class RowBatch {
  private static final int MAX_ROWS = 1024;
  private static final int MIN_ROWS = 16;
  private static final int MAX_VALUES = 1 << 15;

  /** One struct of the value schema's columns, then the corrupt-record and rescue columns. */
  private final MutableColumnVector rootVector;

  private final int corruptIndex;
  private final ColumnarBatch batch;
  private final int maxRows;
  private int rowCount;

  RowBatch(ReadPlan plan) {
    StructType values = plan.getValueSchema();
    StructType schema = values.add("", DataTypes.StringType).add("", DataTypes.StringType);
    this.rootVector = new MutableColumnVector(schema, () -> rowCount);
    this.corruptIndex = values.size();
    this.maxRows = Math.max(MIN_ROWS, Math.min(MAX_ROWS, MAX_VALUES / countVectors(schema)));

    Map<@Nullable String, ColumnVector> byName = new HashMap<>();
    byName.put(plan.policy().corruptColumn(), getCorruptRecordVector());
    byName.put(plan.spec().rescueColumn(), getRescuedDataVector());
    for (int index = 0; index < corruptIndex; index++) {
      byName.put(values.fields()[index].name(), rootVector.getChild(index));
    }
    this.batch =
        new ColumnarBatch(
            Stream.of(plan.spec().output().fieldNames())
                .map(name -> requireNonNull(byName.get(name), name))
                .toArray(ColumnVector[]::new));
  }

  /** A struct whose first children are the columns of the value schema. */
  public MutableColumnVector getRootVector() {
    return rootVector;
  }

  /** The row that is being written. */
  public int getRowIndex() {
    return rowCount;
  }

  MutableColumnVector getCorruptRecordVector() {
    return rootVector.getChild(corruptIndex);
  }

  MutableColumnVector getRescuedDataVector() {
    return rootVector.getChild(corruptIndex + 1);
  }

  void startBatch() {
    rootVector.reset();
    rowCount = 0;
  }

  void commitRow() {
    rootVector.reserveRow(++rowCount);
  }

  void clearRow() {
    rootVector.clearRow(rowCount);
  }

  boolean isFull() {
    return rowCount == maxRows;
  }

  ColumnarBatch finishBatch() {
    batch.setNumRows(rowCount);
    return batch;
  }

  private static int countVectors(DataType type) {
    if (type instanceof StructType struct) {
      return 1 + Stream.of(struct.fields()).mapToInt(field -> countVectors(field.dataType())).sum();
    }
    return type instanceof ArrayType array ? 1 + countVectors(array.elementType()) : 1;
  }
}
