package dev.longshore.table.write;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * Writes one task's rows to data files. It is not thread-safe, and after a failure the next call
 * must be {@link #abort}.
 *
 * <p>{@link BatchConverter} gives the input the table's types, {@link PartitionRouter} groups it by
 * partition, {@link FieldShredder} splits it into leaf columns, the {@code page} package encodes
 * those, and {@link RollingFileWriter} has parquet-java lay out the files.
 */
public final class TableWriter {
  private final WriteContext context;
  private final ValueCopier.StructCopier mapping;
  private final BatchConverter converter;
  private final DataFileSet files;
  private final PartitionRouter router;
  private @Nullable RowBuffer rowBuffer;

  /**
   * @param fileNamePrefix starts the name of each file, and must be unique in the table
   * @param memoryBudget the bytes of heap for buffered pages and file metadata. The writer also
   *     needs a few times the size of one input batch, and at least 10 KB for each leaf column.
   */
  public TableWriter(
      WriteSpec spec, Configuration hadoop, String fileNamePrefix, long memoryBudget) {
    this.context = new WriteContext(spec, hadoop, memoryBudget);
    this.mapping =
        new ValueCopier.StructCopier(spec.inputSchema(), spec.fields(), "", spec.timeZone());
    this.converter = new BatchConverter(spec.fields(), mapping);
    String suffix = context.compressor.getCodecName().getExtension() + ".parquet";
    this.files = new DataFileSet(spec.dataDirectory(), hadoop, fileNamePrefix, suffix);
    this.router = new PartitionRouter(context, files, new PartitionKeyReader(spec), 0);
  }

  /** {@code columns} follow the input schema. Pass a constant as a {@code ConstantColumnVector}. */
  public void writeBatch(ColumnVector[] columns, int rowCount) throws IOException {
    writeBatch(columns, null, rowCount);
  }

  /** Writes the first {@code count} of {@code selectedRows}, or of all rows if that is null. */
  public void writeBatch(ColumnVector[] columns, int @Nullable [] selectedRows, int count)
      throws IOException {
    flushRows();
    int from = 0;
    while (from < count) {
      VectorBatch batch = converter.convertRows(columns, selectedRows, from, count);
      router.writeBatch(batch);
      from += batch.rowCount;
    }
  }

  /** {@code row} follows the input schema, and is copied. */
  public void writeRow(InternalRow row) throws IOException {
    if (rowBuffer == null) {
      rowBuffer = new RowBuffer(context.spec.fields());
    }
    long size = mapping.copyFields(row, rowBuffer.getStruct(), rowBuffer.getRowIndex());
    if (rowBuffer.commitRow(size)) {
      flushRows();
    }
  }

  /** Completes the files, and returns them once they are durable. No rows give no file. */
  public List<DataFile> finish() throws IOException {
    flushRows();
    router.finishFiles();
    return files.awaitCompleteFiles();
  }

  /** Deletes every file of this writer, also after {@link #finish}, and leaves the writer empty. */
  public void abort() throws IOException {
    rowBuffer = null;
    try {
      router.close();
    } finally {
      files.deleteFiles();
    }
  }

  private void flushRows() throws IOException {
    if (rowBuffer != null) {
      rowBuffer.flushRows(router);
    }
  }
}
