package dev.longshore.table.write;

import static java.util.Objects.requireNonNull;

import dev.longshore.table.write.page.ColumnEncoder;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.jspecify.annotations.Nullable;

/**
 * Writes the files of one partition. A file is opened only when its first row group is complete.
 */
final class RollingFileWriter {
  /** An estimate of the heap for a column chunk's encoder, page writer or footer entry. */
  static final int CHUNK_OVERHEAD = 1500;

  private static final long ROW_GROUP_SIZE = 64 << 20;

  private final WriteContext context;
  private final DataFileSet files;
  private final String directory;
  private final List<@Nullable Object> partitionValues;
  private final ColumnEncoder[] encoders;
  private @Nullable ColumnChunkPageWriteStore rowGroup;
  private long rowCount;
  private @Nullable OpenFile file;

  /** An estimate of the heap that the open file's metadata takes. */
  private long footerSize;

  private record OpenFile(DataFileOutput output, ParquetFileWriter writer) {}

  RollingFileWriter(
      WriteContext context,
      DataFileSet files,
      String directory,
      List<@Nullable Object> partitionValues) {
    this.context = context;
    this.files = files;
    this.directory = directory;
    this.partitionValues = partitionValues;
    this.encoders = context.createEncoders();
  }

  /** See {@link WriteContext#encodeRows}. */
  long writeRows(VectorBatch batch, int @Nullable [] selection, int count) throws IOException {
    if (rowGroup == null) {
      rowGroup =
          new ColumnChunkPageWriteStore(
              context.compressor,
              context.schema,
              HeapByteBufferAllocator.getInstance(),
              ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH);
      for (int leaf = 0; leaf < encoders.length; leaf++) {
        encoders[leaf].startChunk(rowGroup.getPageWriter(context.leaves.get(leaf)));
      }
    }
    rowCount += count;
    return context.encodeRows(batch, selection, count, encoders);
  }

  /** Ends the row group and the file if they have reached their target sizes. */
  void rollIfFull() throws IOException {
    long size = 0;
    for (ColumnEncoder encoder : encoders) {
      size += encoder.getEncodedSize();
    }
    if (size + (file == null ? 0 : file.writer().getPos()) >= context.spec.targetFileSize()) {
      finishFile();
    } else if (size >= ROW_GROUP_SIZE) {
      finishRowGroup();
      requireNonNull(file).output().startSync();
    }
  }

  long getMemorySize() {
    long size = footerSize;
    for (ColumnEncoder encoder : encoders) {
      size += encoder.getMemorySize();
    }
    return size;
  }

  /** Halves the memory in use, by ending the pages, the row group or the file as necessary. */
  void reduceMemory() throws IOException {
    long targetSize = getMemorySize() / 2;
    for (ColumnEncoder encoder : encoders) {
      encoder.releaseBuffers();
    }
    if (getMemorySize() > targetSize) {
      finishRowGroup();
      if (footerSize > targetSize) {
        finishFile();
      } else if (file != null) {
        file.output().startSync();
      }
    }
  }

  void finishFile() throws IOException {
    finishRowGroup();
    if (file != null) {
      file.writer().end(context.createFooterMetadata());
      files.addCompleteFile(
          file.output()
              .createDataFile(file.writer().getFooter(), context.spec.fields(), partitionValues));
      file = null;
      footerSize = 0;
    }
  }

  private void finishRowGroup() throws IOException {
    if (rowGroup == null) {
      return;
    }
    for (ColumnEncoder encoder : encoders) {
      footerSize += CHUNK_OVERHEAD + encoder.getPageIndexSize();
      encoder.finishChunk();
    }
    if (file == null) {
      file = openFile();
    }
    file.writer().startBlock(rowCount);
    rowGroup.flushToFileWriter(file.writer());
    file.writer().endBlock();
    rowGroup = null;
    rowCount = 0;
  }

  private OpenFile openFile() throws IOException {
    DataFileOutput output = files.createOutput(directory);
    ParquetFileWriter writer =
        new ParquetFileWriter(
            output,
            context.schema,
            ParquetFileWriter.Mode.CREATE,
            ROW_GROUP_SIZE,
            /* maxPaddingSize= */ 0,
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
            ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH,
            /* pageWriteChecksumEnabled= */ true);
    writer.start();
    return new OpenFile(output, writer);
  }
}
