package dev.longshore.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.Clock;
import dev.longshore.core.batch.SplitReport;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.testing.ServerProcess;
import dev.longshore.format.input.Compression;
import dev.longshore.format.registry.FormatRegistry;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.format.scan.ReadErrorHandler;
import dev.longshore.format.scan.ScanTask;
import dev.longshore.format.scan.ScanTaskReader;
import dev.longshore.format.scan.SplitOpener;
import dev.longshore.format.schema.ResolvedSchema;
import dev.longshore.format.schema.SchemaFixture;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Copies sample files into a source, infers its schema, and reads it as a scan task does. */
public final class ScanFixture {
  private static final Configuration HADOOP = new Configuration(false);
  private static final SplitOpener OPENER =
      new SplitOpener(LocalStore.INSTANCE, new Compression(HADOOP), 0, Clock.SYSTEM);

  private final Path samples;
  private final Options options;
  private final SchemaFixture source;
  private final List<FileInfo> batch = new ArrayList<>();
  private List<SplitReport> reports = List.of();

  /** Each of {@code settings} is an option, written {@code key=value}. */
  public ScanFixture(Path samples, Path parent, String format, String... settings)
      throws IOException {
    Options all = Options.NONE.with("cloudFiles.format", format);
    for (String setting : settings) {
      all = all.with(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    this.samples = samples;
    this.options = all;
    this.source =
        new SchemaFixture(FormatRegistry.of(all), Files.createTempDirectory(parent, "source"));
    all.asMap().forEach(source::option);
  }

  /** Runs a script of this module's tests, which writes files into {@code directory}. */
  public static void writeSamples(String script, Path directory)
      throws IOException, InterruptedException {
    Process python =
        new ProcessBuilder(
                ServerProcess.getToolPath("pydata/bin/python"),
                System.getProperty("longshore.root") + "/format/src/test/python/" + script,
                directory.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(python.getInputStream().readAllBytes(), UTF_8);
    assertThat(python.waitFor()).as(output).isZero();
  }

  public ScanFixture declareSchema(String ddl) {
    source.declareSchema(ddl);
    return this;
  }

  /** Makes these samples the next batch. */
  public ScanFixture addBatch(String... names) throws IOException {
    batch.clear();
    for (String name : names) {
      addFile(name, UnaryOperator.identity());
    }
    return this;
  }

  /** Adds a changed copy of a sample to the batch. */
  public ScanFixture addFile(String name, UnaryOperator<byte[]> change) throws IOException {
    Files.createDirectories(source.getPath(""));
    Files.write(source.getPath(name), change.apply(Files.readAllBytes(samples.resolve(name))));
    batch.add(source.getFileInfo(name));
    return this;
  }

  public String formatColumns() throws IOException {
    return SchemaFixture.formatColumns(source.resolveSchema().data());
  }

  public ScanFixture evolveSchema() throws IOException {
    source.createResolver().evolveSchema(source.resolveSchema(), batch);
    return this;
  }

  /**
   * Returns the batch's rows as {@link TestRows#formatRow} formats them, without {@code
   * _file_path}. A row of an archive starts with its entry and a colon.
   */
  public List<String> readRows(String... columns) throws IOException {
    ResolvedSchema schema = source.resolveSchema();
    StructType full = schema.getFullSchema();
    StructType output =
        columns.length == 0 ? full : StructTypes.of(Stream.of(columns).map(full::apply).toList());
    scala.Function1<Object, Object> toRow = CatalystTypeConverters.createToScalaConverter(output);
    List<String> rows = new ArrayList<>();
    try (ScanTaskReader reader = openReader(output)) {
      for (Object item; (item = reader.readNext()) != null; ) {
        String prefix = reader.getCurrentEntry() == null ? "" : reader.getCurrentEntry() + ":";
        (item instanceof ColumnarBatch vectors
                ? vectors.rowIterator()
                : List.of((InternalRow) item).iterator())
            .forEachRemaining(row -> rows.add(prefix + TestRows.formatRow((Row) toRow.apply(row))));
      }
      reports = reader.getSplitReports();
    }
    rows.replaceAll(row -> row.replaceFirst(",\"_file_path\":\"[^\"]*\"", ""));
    return rows;
  }

  /** The outcome of each file of the last read. */
  public List<SplitReport> getReports() {
    return reports;
  }

  private ScanTaskReader openReader(StructType output) throws IOException {
    List<FileSplit> splits =
        batch.stream().map(file -> FileSplit.ofWholeFile(batch.indexOf(file), file)).toList();
    return new ScanTaskReader(
        new ScanTask(0, splits),
        OPENER,
        SerializationUtils.roundtrip(source.createDecoderFactory(output, batch)),
        new ReadErrorHandler(
            options, new HadoopFileStoreFactory(HADOOP, options), Instant.EPOCH, true),
        true);
  }
}
