package dev.longshore.table.audit;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.schema.MessageType;

/**
 * Copies a Parquet file without some rows. The schema, the footer's properties and each stored
 * value stay the same, so no type, field id or calendar needs to be understood.
 */
final class RowCopier {
  private static final ParquetProperties PROPERTIES = ParquetProperties.builder().build();

  private final DataFileReader input;
  private final MessageType schema;
  private final BitSet omittedRows;

  RowCopier(DataFileReader input, BitSet omittedRows) {
    this.input = input;
    this.omittedRows = omittedRows;
    schema = input.getMetadata().getSchema();
  }

  /** Writes the copy, and returns its footer. */
  ParquetMetadata writeCopy(OutputFile output, Configuration hadoop) throws IOException {
    CompressionCodecFactory codecs = new CodecFactory(hadoop, PROPERTIES.getPageSizeThreshold());
    try (ParquetFileWriter writer =
        new ParquetFileWriter(
            output,
            schema,
            ParquetFileWriter.Mode.CREATE,
            ParquetWriter.DEFAULT_BLOCK_SIZE,
            0,
            null,
            PROPERTIES)) {
      writer.start();
      List<BlockMetaData> rowGroups = input.getRowGroups();
      int start = 0;
      for (int index = 0; index < rowGroups.size(); index++) {
        int rowCount = Math.toIntExact(rowGroups.get(index).getRowCount());
        BitSet omitted = omittedRows.get(start, start + rowCount);
        if (omitted.cardinality() < rowCount) {
          copyRowGroup(index, omitted, codecs, writer);
        }
        start += rowCount;
      }
      writer.end(input.getMetadata().getKeyValueMetaData());
      return writer.getFooter();
    } finally {
      codecs.release();
    }
  }

  private void copyRowGroup(
      int index, BitSet omitted, CompressionCodecFactory codecs, ParquetFileWriter writer)
      throws IOException {
    BlockMetaData rowGroup = input.getRowGroups().get(index);
    ColumnReadStore readStore = input.readRowGroup(index, schema);
    try (ColumnChunkPageWriteStore pages =
            new ColumnChunkPageWriteStore(
                codecs.getCompressor(rowGroup.getColumns().get(0).getCodec()),
                schema,
                PROPERTIES.getAllocator(),
                PROPERTIES.getColumnIndexTruncateLength());
        ColumnWriteStore writeStore = PROPERTIES.newColumnWriteStore(schema, pages)) {
      List<ColumnDescriptor> columns = schema.getColumns();
      ColumnReader[] readers =
          columns.stream().map(readStore::getColumnReader).toArray(ColumnReader[]::new);
      ColumnWriter[] writers =
          columns.stream().map(writeStore::getColumnWriter).toArray(ColumnWriter[]::new);
      for (int row = 0; row < rowGroup.getRowCount(); row++) {
        if (omitted.get(row)) {
          for (ColumnReader reader : readers) {
            skipRow(reader);
          }
        } else {
          for (int column = 0; column < readers.length; column++) {
            copyRow(readers[column], writers[column]);
          }
          writeStore.endRecord();
        }
      }
      writer.startBlock(rowGroup.getRowCount() - omitted.cardinality());
      writeStore.flush();
      pages.flushToFileWriter(writer);
      writer.endBlock();
    }
  }

  /** A row ends where the repetition level returns to 0, as it also does after the last value. */
  private static void skipRow(ColumnReader reader) {
    do {
      if (isDefined(reader)) {
        reader.skip();
      }
      reader.consume();
    } while (reader.getCurrentRepetitionLevel() > 0);
  }

  private static void copyRow(ColumnReader reader, ColumnWriter writer) {
    do {
      copyValue(reader, writer);
      reader.consume();
    } while (reader.getCurrentRepetitionLevel() > 0);
  }

  private static void copyValue(ColumnReader reader, ColumnWriter writer) {
    int repetition = reader.getCurrentRepetitionLevel();
    int definition = reader.getCurrentDefinitionLevel();
    if (!isDefined(reader)) {
      writer.writeNull(repetition, definition);
      return;
    }
    switch (reader.getDescriptor().getPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> writer.write(reader.getBoolean(), repetition, definition);
      case INT32 -> writer.write(reader.getInteger(), repetition, definition);
      case INT64 -> writer.write(reader.getLong(), repetition, definition);
      case FLOAT -> writer.write(reader.getFloat(), repetition, definition);
      case DOUBLE -> writer.write(reader.getDouble(), repetition, definition);
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 ->
          writer.write(reader.getBinary(), repetition, definition);
    }
  }

  private static boolean isDefined(ColumnReader reader) {
    return reader.getCurrentDefinitionLevel() == reader.getDescriptor().getMaxDefinitionLevel();
  }
}
