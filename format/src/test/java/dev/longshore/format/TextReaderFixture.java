package dev.longshore.format;

import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SchemaOptions.EvolutionMode;
import dev.longshore.format.registry.FormatRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Runs a text format's inferrer and decoder as the source would, but without a Spark job. */
public final class TextReaderFixture implements DecodeListener {
  public static final String RESCUED = "_rescued_data";

  private static final String FILE_PATH = ",\"_file_path\":\"" + MemoryFile.LOCATION + "\"";

  private final Format format;
  private final List<String> badRecords = new ArrayList<>();
  private Options options;
  private StructType schema;
  private boolean isDeclared;
  private List<String> selected;
  private List<String> partitions = List.of();

  private TextReaderFixture(Format format, Options options) {
    this.format = format;
    this.options = options;
  }

  public static TextReaderFixture of(String format) {
    Options options = Options.NONE.with("cloudFiles.format", format);
    return new TextReaderFixture(FormatRegistry.of(options), options);
  }

  public static TextReaderFixture of(Format format) {
    return new TextReaderFixture(format, Options.NONE);
  }

  public static TextReaderFixture json() {
    return of("json");
  }

  public static TextReaderFixture csv() {
    return of("csv");
  }

  public TextReaderFixture option(String key, Object value) {
    options = options.with(key, value.toString());
    return this;
  }

  public TextReaderFixture options(Map<String, String> values) {
    values.forEach(this::option);
    return this;
  }

  public TextReaderFixture inferTypes() {
    return option("cloudFiles.inferColumnTypes", true);
  }

  public TextReaderFixture evolutionMode(String mode) {
    return option("cloudFiles.schemaEvolutionMode", mode);
  }

  public TextReaderFixture enableRescue() {
    return option("rescuedDataColumn", RESCUED);
  }

  /** Reads with a schema that an earlier run inferred. */
  public TextReaderFixture storedSchema(String ddl) {
    schema = StructType.fromDDL(ddl);
    return this;
  }

  public TextReaderFixture declaredSchema(String ddl) {
    return declaredSchema(StructType.fromDDL(ddl));
  }

  public TextReaderFixture declaredSchema(StructType declared) {
    schema = declared;
    isDeclared = true;
    return this;
  }

  public TextReaderFixture selectColumns(String... columns) {
    selected = List.of(columns);
    return this;
  }

  public TextReaderFixture partitionedBy(String... columns) {
    partitions = List.of(columns);
    return this;
  }

  /** Returns the inferred schema, formatted like {@code a:int,b:string}. */
  public String inferColumns(String... files) {
    String type = inferSchema(toMemoryFiles(files)).catalogString();
    return type.substring("struct<".length(), type.length() - 1);
  }

  public StructType inferSchema(List<? extends FileInput> files) {
    SchemaInferrer inferrer = format.createInferrer(TestSettings.UTC, options);
    StructType merged = new StructType();
    try {
      for (FileInput file : files) {
        merged = inferrer.mergeSamples(merged, inferrer.sampleFile(file));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return inferrer.finishSchema(merged);
  }

  public List<String> readRows(String... files) {
    return readRows(toMemoryFiles(files));
  }

  public List<String> readRows(byte[] file) {
    return readRows(List.of(MemoryFile.of(file)));
  }

  /** Returns the rows as {@link TestRows#formatRow} formats them, without {@code _file_path}. */
  public List<String> readRows(List<? extends FileInput> files) {
    return readSparkRows(files).stream()
        .map(row -> TestRows.formatRow(row).replace(FILE_PATH, ""))
        .toList();
  }

  public List<Row> readSparkRows(List<? extends FileInput> files) {
    ReadSpec spec = createReadSpec(files);
    List<Row> rows = new ArrayList<>();
    scala.Function1<Object, Object> toRow =
        CatalystTypeConverters.createToScalaConverter(spec.output());
    try (Decoder.Columnar decoder =
        (Decoder.Columnar)
            format.createDecoderFactory(TestSettings.UTC, spec).createDecoder(this)) {
      for (FileInput file : files) {
        decoder.open(file);
        for (ColumnarBatch batch; (batch = decoder.nextBatch()) != null; ) {
          batch.rowIterator().forEachRemaining(row -> rows.add((Row) toRow.apply(row)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  /** Returns the records that were diverted to {@code badRecordsPath}. */
  public List<String> getBadRecords() {
    return badRecords;
  }

  @Override
  public void onRescuedRow() {}

  @Override
  public void onBadRecord(String record, String reason) {
    badRecords.add(record);
  }

  @Override
  public RuntimeException createSchemaChangeError(ChangeType change, Scope scope, String blob) {
    return new IllegalStateException("[" + change + "_IN_" + scope + "] " + blob);
  }

  private ReadSpec createReadSpec(List<? extends FileInput> files) {
    StructType data = schema == null ? inferSchema(files) : schema;
    EvolutionMode mode =
        options
            .find(SchemaOptions.SCHEMA_EVOLUTION_MODE)
            .orElse(isDeclared ? EvolutionMode.NONE : EvolutionMode.ADD_NEW_COLUMNS);
    boolean isRescueEnabled =
        options.isSet(SchemaOptions.RESCUED_DATA_COLUMN) || mode != EvolutionMode.NONE;
    StructType fullSchema = isRescueEnabled ? data.add(RESCUED, DataTypes.StringType) : data;
    StructType output =
        selected == null
            ? fullSchema
            : new StructType(selected.stream().map(fullSchema::apply).toArray(StructField[]::new));
    return new ReadSpec(
        data, output, partitions, isRescueEnabled ? RESCUED : null, mode, isDeclared, options);
  }

  private static List<MemoryFile> toMemoryFiles(String... files) {
    return Stream.of(files).map(MemoryFile::of).toList();
  }
}
