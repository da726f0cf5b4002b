package dev.longshore.format.schema;

import dev.longshore.core.Clock;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.DecodeListener.ChangeType;
import dev.longshore.format.Decoder;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.FileInput;
import dev.longshore.format.Format;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.SequentialTaskRunner;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.TaskRunner;
import dev.longshore.format.TestFiles;
import dev.longshore.format.TestSettings;
import dev.longshore.format.input.Compression;
import dev.longshore.format.scan.SplitOpener;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** A source directory that is resolved, read and evolved as a stream would, but with no query. */
public final class SchemaFixture implements SampleFileLister {
  /** A decoder reported a schema change. */
  public static final class SchemaChangedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SchemaChangedException(String message) {
      super(message);
    }
  }

  private static final SplitOpener OPENER =
      new SplitOpener(
          LocalStore.INSTANCE, new Compression(new Configuration(false)), 0, Clock.SYSTEM);

  private final Format format;
  private final Path root;
  private final Supplier<SessionSettings> settings;
  private final TaskRunner taskRunner;
  private final List<String> badRecords = new ArrayList<>();
  private Options options;
  private StructType declared;

  public SchemaFixture(Format format, Path root) {
    this(format, root, () -> TestSettings.UTC, new SequentialTaskRunner());
  }

  public SchemaFixture(
      Format format, Path root, Supplier<SessionSettings> settings, TaskRunner taskRunner) {
    this.settings = settings;
    this.taskRunner = taskRunner;
    this.format = format;
    this.root = root;
    this.options = Options.NONE.with("cloudFiles.schemaLocation", root.resolve("log").toString());
  }

  public SchemaFixture option(String key, String value) {
    options = options.with(key, value);
    return this;
  }

  public SchemaFixture mode(String evolution) {
    return option("cloudFiles.schemaEvolutionMode", evolution);
  }

  public SchemaFixture hints(String hints) {
    return option("cloudFiles.schemaHints", hints);
  }

  public SchemaFixture inferTypes() {
    return option("cloudFiles.inferColumnTypes", "true");
  }

  public SchemaFixture declareSchema(String ddl) {
    declared = StructType.fromDDL(ddl);
    return this;
  }

  public Path getPath(String name) {
    return root.resolve("in").resolve(name);
  }

  public Path getVersionFile(int number) {
    return root.resolve("log/_schemas/" + number);
  }

  public SchemaFixture addFile(String name, String... lines) {
    TestFiles.writeFile(getPath(name), lines);
    return this;
  }

  public List<String> getBadRecords() {
    return badRecords;
  }

  public FileInfo getFileInfo(String name) throws IOException {
    return LocalStore.INSTANCE.statFile(Location.of(getPath(name)).key()).orElseThrow();
  }

  @Override
  public List<FileInfo> listNewestFiles(int maxFiles, long maxBytes) throws IOException {
    Files.createDirectories(getPath(""));
    List<FileInfo> files = new ArrayList<>();
    try (Stream<Path> paths = Files.walk(getPath(""))) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        LocalStore.INSTANCE.statFile(Location.of(path).key()).ifPresent(files::add);
      }
    }
    return files.stream().limit(maxFiles).toList();
  }

  public SchemaResolver createResolver() {
    return new SchemaResolver(
        settings.get(),
        taskRunner,
        options,
        format,
        new HadoopFileStoreFactory(new Configuration(false), options),
        Location.of(getPath("")).toDirectory(),
        () -> OPENER);
  }

  public ResolvedSchema resolveSchema() throws IOException {
    return createResolver().resolveForStream(declared, this);
  }

  /** The columns as {@code a:int,b:string}. */
  public String formatColumns() throws IOException {
    return formatColumns(resolveSchema().getFullSchema());
  }

  public static String formatColumns(StructType schema) {
    return schema.catalogString().replaceAll("^struct<|>$", "");
  }

  public SchemaFixture evolveSchema(String... names) throws IOException {
    createResolver().evolveSchema(resolveSchema(), getFileInfos(names));
    return this;
  }

  /** One batch of these files, with all but the partition columns, and P for a rescued path. */
  public List<Row> readRows(String... names) throws IOException {
    ResolvedSchema schema = resolveSchema();
    List<String> partitions = schema.partitions().getNames();
    return readRows(
        StructTypes.filterFields(
            schema.getFullSchema(), field -> !partitions.contains(field.name())),
        createInputs(names));
  }

  public List<Row> selectRows(String columns, String... names) throws IOException {
    StructType full = resolveSchema().getFullSchema();
    return readRows(
        StructTypes.of(
            Stream.of(columns.split(","))
                .filter(name -> !name.isEmpty())
                .map(full::apply)
                .toList()),
        createInputs(names));
  }

  /** The file, read in splits of this size. */
  public List<Row> readInSplits(String name, long size) throws IOException {
    FileInfo file = getFileInfo(name);
    return readRows(
        resolveSchema().getFullSchema(),
        LongStream.iterate(0, start -> start < file.size(), start -> start + size)
            .<FileInput>mapToObj(
                start -> new LocalFileInput(file, start, Math.min(file.size(), start + size)))
            .toList());
  }

  public DecoderFactory createDecoderFactory(StructType output, List<FileInfo> batch)
      throws IOException {
    return format.createDecoderFactory(
        settings.get(), resolveSchema().createReadSpec(output, batch));
  }

  public List<Row> readRows(StructType output, List<FileInput> inputs) throws IOException {
    return decodeRows(
        createDecoderFactory(output, inputs.stream().map(FileInput::file).distinct().toList()),
        output,
        inputs);
  }

  /** The rows of these files under {@code schema}, which need not be stored. */
  public List<Row> readRows(ResolvedSchema schema, String... names) throws IOException {
    StructType output = schema.getFullSchema();
    ReadSpec spec = schema.createReadSpec(output, getFileInfos(names));
    return decodeRows(
        format.createDecoderFactory(settings.get(), spec), output, createInputs(names));
  }

  private List<Row> decodeRows(DecoderFactory decoders, StructType output, List<FileInput> inputs)
      throws IOException {
    scala.Function1<Object, Object> toRow = CatalystTypeConverters.createToScalaConverter(output);
    List<Row> rows = new ArrayList<>();
    try (Decoder decoder = SerializationUtils.roundtrip(decoders).createDecoder(new Listener())) {
      for (FileInput input : inputs) {
        decoder.open(input);
        drainDecoder(decoder, row -> rows.add(maskFilePath((Row) toRow.apply(row), input)));
      }
    }
    return rows;
  }

  private static void drainDecoder(Decoder decoder, Consumer<InternalRow> rows) throws IOException {
    if (decoder instanceof Decoder.Columnar columns) {
      for (ColumnarBatch batch; (batch = columns.nextBatch()) != null; ) {
        batch.rowIterator().forEachRemaining(rows);
      }
    } else {
      for (InternalRow row; (row = ((Decoder.RowBased) decoder).nextRow()) != null; ) {
        rows.accept(row);
      }
    }
  }

  private static Row maskFilePath(Row row, FileInput input) {
    String path = "\"_file_path\":\"" + input.location() + "\"";
    return RowFactory.create(
        IntStream.range(0, row.size())
            .mapToObj(row::get)
            .map(value -> value instanceof String text ? text.replace(path, "P") : value)
            .toArray());
  }

  private List<FileInfo> getFileInfos(String... names) throws IOException {
    List<FileInfo> files = new ArrayList<>();
    for (String name : names) {
      files.add(getFileInfo(name));
    }
    return files;
  }

  private List<FileInput> createInputs(String... names) throws IOException {
    return getFileInfos(names).stream()
        .<FileInput>map(file -> new LocalFileInput(file, 0, file.size()))
        .toList();
  }

  private final class Listener implements DecodeListener {
    @Override
    public void onRescuedRow() {}

    @Override
    public void onBadRecord(String record, String reason) {
      badRecords.add(record);
    }

    @Override
    public RuntimeException createSchemaChangeError(ChangeType change, Scope scope, String fields) {
      return new SchemaChangedException(change + " " + fields);
    }
  }
}
