package dev.longshore.table.write;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.table.write.page.ColumnEncoder;
import dev.longshore.table.write.page.PageScratch;
import dev.longshore.table.write.page.SnappyPageCompressor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** What the data files of one {@link TableWriter} share: their layout, and temporary buffers. */
final class WriteContext {
  private static final Map<String, CompressionCodecName> CODECS =
      Map.of(
          "snappy", CompressionCodecName.SNAPPY,
          "zstd", CompressionCodecName.ZSTD,
          "gzip", CompressionCodecName.GZIP,
          "lz4", CompressionCodecName.LZ4,
          "lz4_raw", CompressionCodecName.LZ4_RAW,
          "uncompressed", CompressionCodecName.UNCOMPRESSED,
          "none", CompressionCodecName.UNCOMPRESSED);

  private static final int CODEC_BUFFER_SIZE = 64 << 10;

  final WriteSpec spec;
  final long memoryBudget;
  final MessageType schema;
  final List<ColumnDescriptor> leaves;
  final BytesInputCompressor compressor;

  private final List<WriteField> storedFields = new ArrayList<>();

  /** One for each table column; null if it is not stored. */
  private final @Nullable FieldShredder[] shredders;

  private final PageScratch scratch = new PageScratch();
  private final int[] selectedRows = new int[VectorBatch.MAX_ROW_COUNT];

  WriteContext(WriteSpec spec, Configuration hadoop, long memoryBudget) {
    this.spec = spec;
    this.memoryBudget = memoryBudget;
    Set<String> omittedNames = new HashSet<>();
    if (spec.convention() != FileConvention.ICEBERG) {
      for (PartitionField partitionField : spec.partitionFields()) {
        omittedNames.add(partitionField.getSourcePath().get(0));
      }
    }
    this.shredders = new FieldShredder[spec.fields().size()];
    int nextLeaf = 0;
    for (int column = 0; column < shredders.length; column++) {
      WriteField field = spec.fields().get(column);
      if (!omittedNames.contains(field.name())) {
        FieldShredder shredder = new FieldShredder(field, nextLeaf);
        shredders[column] = shredder;
        nextLeaf = shredder.getEndLeaf();
        storedFields.add(field);
      }
    }
    this.schema = ParquetSchemas.createSchema(storedFields);
    this.leaves = schema.getColumns();
    this.compressor = createCompressor(spec.codec(), hadoop);
  }

  ColumnEncoder[] createEncoders() {
    ColumnEncoder[] encoders = new ColumnEncoder[leaves.size()];
    for (int leaf = 0; leaf < encoders.length; leaf++) {
      encoders[leaf] = new ColumnEncoder(leaves.get(leaf), scratch);
    }
    return encoders;
  }

  /**
   * Appends {@code count} rows of {@code batch}, and returns roughly the bytes that they take.
   *
   * @param selection the indexes of the rows; null for all rows
   */
  long encodeRows(
      VectorBatch batch, int @Nullable [] selection, int count, ColumnEncoder[] encoders)
      throws IOException {
    long size = 0;
    for (int column = 0; column < shredders.length; column++) {
      FieldShredder shredder = shredders[column];
      if (shredder != null) {
        int[] rows = batch.rows[column];
        if (selection != null) {
          for (int index = 0; index < count; index++) {
            selectedRows[index] = rows[selection[index]];
          }
          rows = selectedRows;
        }
        size += shredder.shredEntries(batch.vectors[column], rows, null, count, count, encoders);
      }
    }
    return size;
  }

  Map<String, String> createFooterMetadata() {
    Map<String, String> metadata = new HashMap<>();
    // Without a version from 3.0 on, Spark cannot tell the calendar of dates before 1582.
    metadata.put("org.apache.spark.version", "3.5.0");
    if (spec.convention() == FileConvention.PARQUET) {
      metadata.put(
          "org.apache.spark.sql.parquet.row.metadata", WriteField.toSchema(storedFields).json());
    }
    return metadata;
  }

  private static BytesInputCompressor createCompressor(String name, Configuration hadoop) {
    CompressionCodecName codec = CODECS.get(name.toLowerCase(Locale.ROOT));
    if (codec == null) {
      throw new CloudFilesException(
          ErrorCode.CF_CANNOT_STORE_COLUMN,
          "The table's compression codec '%s' is not supported. Set it to snappy, zstd, gzip, lz4, lz4_raw or uncompressed."
              .formatted(name));
    }
    return codec == CompressionCodecName.SNAPPY
        ? new SnappyPageCompressor()
        : new CodecFactory(hadoop, CODEC_BUFFER_SIZE).getCompressor(codec);
  }
}
