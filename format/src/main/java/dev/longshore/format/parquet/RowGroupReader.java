package dev.longshore.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.longshore.format.shim.ParquetInternals;
import dev.longshore.format.typed.UnsupportedContentException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.VersionParser;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.spark.sql.execution.datasources.SchemaColumnConvertNotSupportedException;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Spark's vectorized reader over the row groups of consecutive files. Its initialization costs more
 * than decoding a small file, so files with one schema share it.
 */
final class RowGroupReader extends VectorizedParquetRecordReader {
  private @Nullable RowGroupSelection source;
  private @Nullable String writer;
  private boolean isIdle = true;

  RowGroupReader(
      ParquetSchema types,
      RebaseModeResolver.RebaseModes rebaseModes,
      ParquetToSparkSchemaConverter converter,
      int capacity)
      throws IOException {
    super(
        rebaseModes.int96Zone(),
        rebaseModes.dates().mode().toString(),
        rebaseModes.dates().timeZone(),
        rebaseModes.int96().mode().toString(),
        rebaseModes.int96().timeZone(),
        false,
        capacity);
    ParquetInternals.initializeReader(
        this, () -> new PageTranscoder(requireNonNull(source).readNextGroup()));
    fileSchema = types.parquet();
    requestedSchema = types.parquet();
    parquetColumn =
        converter.convertParquetColumn(requestedSchema, scala.Option.apply(types.physical()));
    sparkSchema = (StructType) parquetColumn.sparkType();
    sparkRequestedSchema = sparkSchema;
  }

  /** Whether the last file was read to its end. Only then can another follow. */
  boolean isIdle() {
    return isIdle;
  }

  /** Returns the number of rows that {@code predicate} skips. */
  long startFile(ParquetFileReader next, @Nullable FilterPredicate predicate) {
    isIdle = false;
    source = new RowGroupSelection(next, requestedSchema, predicate);
    totalRowCount += source.getRowCount();
    String createdBy = next.getFileMetaData().getCreatedBy();
    if (!Objects.equals(createdBy, writer)) {
      writer = createdBy;
      writerVersion = parseWriterVersion(createdBy);
    }
    return next.getRecordCount() - source.getRowCount();
  }

  @Nullable ColumnarBatch readBatch() throws IOException {
    ColumnarBatch batch = resultBatch();
    try {
      isIdle = !nextBatch();
    } catch (SchemaColumnConvertNotSupportedException e) {
      throw new UnsupportedContentException(
          "Spark cannot read the column %s, of type %s"
              .formatted(e.getColumn(), e.getPhysicalType()),
          e);
    } catch (UnsupportedOperationException | ArithmeticException e) {
      throw new UnsupportedContentException(
          "Spark cannot read one of the columns %s (%s)"
              .formatted(List.of(sparkSchema.fieldNames()), e.getMessage()),
          e);
    }
    return isIdle ? null : batch;
  }

  /** Spark works around bugs of some old writers, and of any unidentified writer. */
  private static VersionParser.@Nullable ParsedVersion parseWriterVersion(
      @Nullable String createdBy) {
    try {
      return createdBy == null ? null : VersionParser.parse(createdBy);
    } catch (VersionParser.VersionParseException unknownWriter) {
      return null;
    }
  }
}
