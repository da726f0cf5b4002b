package dev.longshore.format.typed;

import dev.longshore.format.Decoder;
import dev.longshore.format.FileInput;
import dev.longshore.format.schema.StructTypes;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Passes through a reader's vectors where the types match, and computes only the other columns. */
final class ColumnarDecoder implements Decoder.Columnar {
  private static final int INITIAL_CAPACITY = 256;

  private final TypedReader.Columnar reader;
  private final FileCursor file;
  private final StructField[] output;
  private final ColumnVector[] nulls;
  private final ColumnVector[] vectors;
  private final ColumnarBatch batch;
  private @Nullable FileSchemaMapping mapping;
  private @Nullable ComputedVectors computed;

  ColumnarDecoder(TypedReader.Columnar reader, FileCursor file, StructType output) {
    this.reader = reader;
    this.file = file;
    this.output = output.fields();
    this.nulls =
        Stream.of(this.output).map(ColumnarDecoder::createNullVector).toArray(ColumnVector[]::new);
    this.vectors = nulls.clone();
    this.batch = new ColumnarBatch(vectors);
  }

  @Override
  public void open(FileInput input) throws IOException {
    FileSchemaMapping next = file.openFile(input);
    if (next != mapping) {
      computed = next == null || !next.needsConversion() ? null : new ComputedVectors(next);
    }
    mapping = next;
  }

  @Override
  public @Nullable ColumnarBatch nextBatch() throws IOException {
    for (ColumnarBatch stored;
        mapping != null
            && (stored =
                    file.callReader(() -> Optional.ofNullable(reader.nextBatch())).orElse(null))
                != null; ) {
      for (int i = 0; i < vectors.length; i++) {
        vectors[i] =
            mapping.getSourceIndex(i) < 0 ? nulls[i] : stored.column(mapping.getSourceIndex(i));
      }
      batch.setNumRows(computed == null ? stored.numRows() : computed.fillVectors(stored));
      if (batch.numRows() > 0) {
        return batch;
      }
    }
    if (mapping != null) {
      file.reportSkippedRows();
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static ColumnVector createNullVector(StructField column) {
    ConstantColumnVector vector = new ConstantColumnVector(1, column.dataType());
    vector.setNull();
    return vector;
  }

  /** The vectors of the columns that one mapping must compute. */
  private final class ComputedVectors {
    private final FileSchemaMapping rowMapping;
    private final int[] columns;
    private final WritableColumnVector[] filled;
    private final RowToColumnConverter converter;
    private final GenericInternalRow values;

    ComputedVectors(FileSchemaMapping rowMapping) {
      this.rowMapping = rowMapping;
      this.columns = rowMapping.getComputedColumns().stream().toArray();
      StructType schema = StructTypes.of(IntStream.of(columns).mapToObj(i -> output[i]).toList());
      this.filled = OnHeapColumnVector.allocateColumns(INITIAL_CAPACITY, schema);
      this.converter = new RowToColumnConverter(schema);
      this.values = new GenericInternalRow(columns.length);
    }

    /** Returns the number of rows kept. */
    int fillVectors(ColumnarBatch stored) throws IOException {
      for (int i = 0; i < columns.length; i++) {
        filled[i].reset();
        vectors[columns[i]] = filled[i];
      }
      int rowCount = 0;
      for (int index = 0; index < stored.numRows(); index++) {
        if (file.convertRow(rowMapping, stored.getRow(index)) instanceof GenericInternalRow row) {
          for (int i = 0; i < columns.length; i++) {
            values.update(i, row.genericGet(columns[i]));
          }
          converter.convert(values, filled);
          rowCount++;
        }
      }
      return rowCount;
    }
  }
}
