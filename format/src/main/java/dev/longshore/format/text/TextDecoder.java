package dev.longshore.format.text;

import dev.longshore.format.Decoder;
import dev.longshore.format.FileInput;
import dev.longshore.format.value.MutableColumnVector;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Decodes records into one column vector. */
final class TextDecoder implements Decoder.Columnar {
  private static final int MAX_BATCH_ROWS = 4096;
  private static final int MAX_BATCH_BYTES = 1 << 20;

  private final TextRecordCursor records;
  private final MutableColumnVector values;
  private final ColumnarBatch batch;
  private int rowCount;

  TextDecoder(TextRecordCursor records, StructType output) {
    this.records = records;
    this.values = new MutableColumnVector(DataTypes.StringType, () -> rowCount);
    this.batch =
        new ColumnarBatch(
            Stream.of(output.fields()).map(column -> values).toArray(ColumnVector[]::new));
  }

  @Override
  public void open(FileInput input) throws IOException {
    records.openFile(input);
  }

  @Override
  public @Nullable ColumnarBatch nextBatch() throws IOException {
    values.reset();
    rowCount = 0;
    long limit = records.getOffset() + MAX_BATCH_BYTES;
    while (rowCount < MAX_BATCH_ROWS
        && records.getOffset() < limit
        && records.readRecord(values, rowCount)) {
      values.reserveRow(++rowCount);
    }
    batch.setNumRows(rowCount);
    return rowCount == 0 ? null : batch;
  }

  @Override
  public void close() {}
}
