package dev.longshore.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.longshore.format.FileInput;
import dev.longshore.format.shim.FilterInternals;
import dev.longshore.format.typed.ReaderSettings;
import dev.longshore.format.typed.SeekableFileStream;
import dev.longshore.format.typed.TypedReader;
import dev.longshore.format.typed.UnsupportedContentException;
import java.io.IOException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.crypto.ParquetCryptoRuntimeException;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.util.HadoopCodecs;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads Parquet files. Files with equal layouts share all schema-dependent state. */
final class ParquetReader implements TypedReader.Columnar {
  private static final int MAX_CACHED_LAYOUTS = 8;
  private static final String DECRYPTION = "parquet.crypto.factory.class";

  /** The cache key for schema-dependent state. */
  private record Layout(
      MessageType schema,
      @Nullable String sparkSchema,
      RebaseModeResolver.RebaseModes rebaseModes) {}

  private final Configuration hadoop;
  private final RebaseModeResolver rebaseModes;
  private final ParquetToSparkSchemaConverter converter;
  private final SQLConf sql;
  private final int capacity;
  private final Map<Layout, ParquetSchema> types = new HashMap<>();
  private final IdentityHashMap<ParquetSchema, RowGroupReader> decoders = new IdentityHashMap<>();
  private @Nullable ParquetFileReader file;
  private @Nullable Layout layout;
  private @Nullable ParquetSchema fileTypes;
  private @Nullable RowGroupReader rowGroups;
  private List<Filter> filters = List.of();
  private @Nullable FilterPredicate predicate;
  private long skippedRowCount;

  ParquetReader(ReaderSettings settings, RebaseModeResolver rebaseModes) {
    this.sql = settings.createSqlConf();
    // Fields are requested by the file's own names, which may differ only in case.
    sql.setConfString("spark.sql.caseSensitive", "true");
    this.hadoop = settings.copyInto(new Configuration(false));
    this.rebaseModes = rebaseModes;
    this.converter = new ParquetToSparkSchemaConverter(sql);
    this.capacity = sql.parquetVectorizedReaderBatchSize();
  }

  @Override
  public StructType openFile(SeekableFileStream bytes) throws IOException {
    close();
    try {
      file = FooterCompatibility.openFile(bytes, createReadOptions(bytes.getInput()));
    } catch (ParquetCryptoRuntimeException e) {
      throw new UnsupportedContentException("it is encrypted (%s)".formatted(e.getMessage()), e);
    }
    FileMetaData footer = file.getFileMetaData();
    String sparkSchema = footer.getKeyValueMetaData().get(ParquetReadSupport.SPARK_METADATA_KEY());
    Layout next = new Layout(footer.getSchema(), sparkSchema, rebaseModes.resolveModes(footer));
    if (fileTypes == null || !next.equals(layout)) {
      if (types.size() > MAX_CACHED_LAYOUTS) {
        types.clear();
        decoders.clear();
      }
      fileTypes =
          types.computeIfAbsent(
              next,
              key ->
                  ParquetSchema.of(
                      key.schema(),
                      sparkSchema,
                      new ParquetLogicalTypes(sql, key.rebaseModes(), sparkSchema != null),
                      converter));
      layout = next;
      filters = List.of();
      predicate = null;
    }
    return fileTypes.logical();
  }

  /** parquet-java writes a NaN as the maximum, and ignores such statistics. */
  @Override
  public boolean statisticsRevealNaN() {
    return String.valueOf(requireNonNull(file).getFileMetaData().getCreatedBy())
        .startsWith("parquet-mr");
  }

  @Override
  public void setFilters(List<Filter> next) {
    if (sql.parquetFilterPushDown() && !next.equals(filters)) {
      filters = next;
      predicate =
          FilterInternals.toParquetPredicate(
                  next, requireNonNull(layout).schema(), layout.rebaseModes().dates(), sql)
              .orElse(null);
    }
  }

  @Override
  public long getSkippedRowCount() {
    return skippedRowCount;
  }

  @Override
  public void selectFields(List<Integer> fields) throws IOException {
    ParquetSchema all = requireNonNull(fileTypes);
    rowGroups = decoders.get(all);
    if (rowGroups == null || !rowGroups.isIdle()) {
      rowGroups =
          new RowGroupReader(
              all.selectFields(fields), requireNonNull(layout).rebaseModes(), converter, capacity);
      decoders.put(all, rowGroups);
    }
    skippedRowCount = rowGroups.startFile(requireNonNull(file), predicate);
  }

  @Override
  public @Nullable ColumnarBatch nextBatch() throws IOException {
    ColumnarBatch batch;
    try {
      batch = requireNonNull(rowGroups).readBatch();
    } catch (ParquetCryptoRuntimeException e) {
      throw new UnsupportedContentException(
          "a column is encrypted (%s)".formatted(e.getMessage()), e);
    }
    if (batch == null) {
      close();
    }
    return batch;
  }

  @Override
  public void close() throws IOException {
    ParquetFileReader open = file;
    file = null;
    if (open != null) {
      open.close();
    }
  }

  private String findColumn(CompressionCodecName codec) {
    return requireNonNull(file).getRowGroups().stream()
        .flatMap(rowGroup -> rowGroup.getColumns().stream())
        .filter(chunk -> chunk.getCodec() == codec)
        .findFirst()
        .orElseThrow()
        .getPath()
        .toDotString();
  }

  private ParquetReadOptions createReadOptions(FileInput input) {
    HadoopReadOptions.Builder builder =
        hadoop.get(DECRYPTION) == null
            ? HadoopReadOptions.builder(hadoop)
            : HadoopReadOptions.builder(hadoop, new Path(input.location().toString()));
    return builder
        .withCodecFactory(new ParquetCodecs(HadoopCodecs.newFactory(hadoop, 0), this::findColumn))
        .withRange(input.start(), input.end())
        .build();
  }
}
