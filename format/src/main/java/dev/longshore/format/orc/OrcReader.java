package dev.longshore.format.orc;

import static java.util.Objects.requireNonNull;

import dev.longshore.format.FileInput;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.shim.FilterInternals;
import dev.longshore.format.typed.LogicalType;
import dev.longshore.format.typed.ReaderSettings;
import dev.longshore.format.typed.SeekableFileStream;
import dev.longshore.format.typed.TypedReader;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.mapred.OrcInputFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads ORC files, with one configuration for all of them. */
final class OrcReader implements TypedReader.Columnar {
  private static final String SPARK_VERSION_KEY = "org.apache.spark.version";

  /** The cache key for the converted schema. */
  private record Layout(TypeDescription type, boolean isSparkFile) {}

  private record OpenFile(Reader reader, FileInput input) {}

  private record Scan(RecordReader records, VectorizedRowBatch orcBatch, ColumnarBatch batch) {}

  private final Configuration conf;
  private final int capacity;
  private final boolean isAlwaysPositional;
  private final boolean appliesFilters;
  private @Nullable Layout layout;
  private StructType schema = StructTypes.EMPTY;
  private @Nullable OpenFile file;
  private @Nullable Scan scan;
  private @Nullable SearchArgument predicate;

  /** The rows of the split that have not been returned. */
  private long remainingRowCount;

  OrcReader(ReaderSettings settings) {
    this.conf = settings.copyInto(new Configuration(false));
    SQLConf sql = settings.createSqlConf();
    this.capacity = sql.orcVectorizedReaderBatchSize();
    this.appliesFilters = sql.orcFilterPushDown();
    this.isAlwaysPositional = OrcConf.FORCE_POSITIONAL_EVOLUTION.getBoolean(conf);
  }

  @Override
  public StructType openFile(SeekableFileStream bytes) throws IOException {
    close();
    OrcPath path = new OrcPath(bytes, conf);
    Reader reader =
        OrcFile.createReader(
            path, OrcFile.readerOptions(conf).filesystem(path.getFileSystem(conf)));
    file = new OpenFile(reader, bytes.getInput());
    Layout next = new Layout(reader.getSchema(), reader.hasMetadataValue(SPARK_VERSION_KEY));
    if (!next.equals(layout)) {
      DataType type = OrcTypes.toSparkType(next.type(), next.isSparkFile());
      schema = hasStructRoot(reader) ? (StructType) type : StructTypes.EMPTY.add("value", type);
      layout = next;
    }
    return schema;
  }

  /** Old versions of Hive did not store column names. */
  @Override
  public boolean isPositional() {
    return isAlwaysPositional
        || Stream.of(schema.fieldNames()).allMatch(name -> name.matches("_col\\d+"));
  }

  /** The library ignores the bounds of a column whose sum is NaN. */
  @Override
  public boolean statisticsRevealNaN() {
    return true;
  }

  @Override
  public void setFilters(List<Filter> filters) {
    Reader reader = requireNonNull(file).reader();
    predicate =
        appliesFilters
                && !filters.isEmpty()
                && hasStructRoot(reader)
                && OrcTypes.supportsFilters(reader.getSchema())
            ? FilterInternals.toOrcPredicate(filters, schema).orElse(null)
            : null;
  }

  @Override
  public long getSkippedRowCount() {
    return predicate == null ? 0 : remainingRowCount;
  }

  @Override
  public void selectFields(List<Integer> fields) throws IOException {
    Reader reader = requireNonNull(file).reader();
    FileInput input = file.input();
    OrcConf.INCLUDE_COLUMNS.setString(
        conf, fields.stream().map(String::valueOf).collect(Collectors.joining(",")));
    VectorizedRowBatch orcBatch =
        reader
            .getSchema()
            .createRowBatch((int) Math.max(1, Math.min(capacity, reader.getNumberOfRows())));
    // Only Java's writer uses the Julian calendar, but the others may not record their own.
    boolean isProleptic =
        reader.getWriterVersion().getWriterImplementation() != OrcFile.WriterImplementation.ORC_JAVA
            && !reader.writerUsedProlepticGregorian();
    ColumnVector[] vectors =
        fields.stream()
            .map(index ->
                new OrcVector(
                    LogicalType.toPhysicalType(schema.fields()[index].dataType()),
                    orcBatch.cols[index],
                    () -> orcBatch.size,
                    isProleptic))
            .toArray(ColumnVector[]::new);
    remainingRowCount =
        reader.getStripes().stream()
            .filter(
                stripe -> stripe.getOffset() >= input.start() && stripe.getOffset() < input.end())
            .mapToLong(StripeInformation::getNumberOfRows)
            .sum();
    RecordReader records =
        reader.rows(
            OrcInputFormat.buildOptions(conf, reader, input.start(), input.end() - input.start())
                .searchArgument(predicate, new String[0]));
    scan = new Scan(records, orcBatch, new ColumnarBatch(vectors));
  }

  @Override
  public @Nullable ColumnarBatch nextBatch() throws IOException {
    if (scan != null && scan.records().nextBatch(scan.orcBatch())) {
      scan.batch().setNumRows(scan.orcBatch().size);
      remainingRowCount -= scan.orcBatch().size;
      return scan.batch();
    }
    close();
    return null;
  }

  @Override
  public void close() throws IOException {
    try (Reader reader = file == null ? null : file.reader();
        RecordReader records = scan == null ? null : scan.records()) {
      file = null;
      scan = null;
    }
  }

  private static boolean hasStructRoot(Reader reader) {
    return reader.getSchema().getCategory() == TypeDescription.Category.STRUCT;
  }
}
