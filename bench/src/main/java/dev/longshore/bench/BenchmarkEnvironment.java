package dev.longshore.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;

/**
 * State that the suites share: one warm Spark session, the inputs, scratch space and the report.
 */
final class BenchmarkEnvironment implements AutoCloseable {
  static final Path ROOT = Path.of(System.getProperty("longshore.root", ""));

  static final String OPEN_COST = "spark.sql.files.openCostInBytes";
  static final long BEST_OPEN_COST = 16_384;

  final SparkSession spark;
  final InputGenerator inputs;
  final Report report;

  /** Whether suites stop after generating their inputs. */
  final boolean generatesOnly;

  private final double scale;
  private final Pattern workloadFilter;
  private final Path scratch;
  private int directoryCount;

  /** Measures and reports one workload. */
  @FunctionalInterface
  interface SourceMeasurement {
    void measureSource(BenchmarkSource source) throws Exception;
  }

  BenchmarkEnvironment(double scale, Pattern workloadFilter, boolean generatesOnly)
      throws IOException {
    this.scale = scale;
    this.workloadFilter = workloadFilter;
    this.generatesOnly = generatesOnly;
    Path home = Files.createDirectories(ROOT.resolve(".tools/bench"));
    scratch = Files.createTempDirectory(home, "run-");
    spark =
        createSessionBuilder()
            .config("spark.longshore.indexDir", newDirectoryPath().toString())
            .config("spark.sql.streaming.noDataProgressEventInterval", "0")
            .config("spark.sql.streaming.numRecentProgressUpdates", "10000")
            .config("spark.sql.shuffle.partitions", Runtime.getRuntime().availableProcessors())
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.warehouse.dir", newDirectoryPath().toString())
            .getOrCreate();
    inputs = new InputGenerator(spark, home.resolve("inputs"));
    report = new Report(scale == 1);
  }

  /** A local session with Delta, and the settings under which Spark's file source is fastest. */
  static SparkSession.Builder createSessionBuilder() {
    return SparkSession.builder()
        .master("local[*]")
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        .config("spark.sql.sources.parallelPartitionDiscovery.threshold", 100_000_000)
        .config(OPEN_COST, BEST_OPEN_COST);
  }

  /**
   * Passes {@code measurement} the input, unless {@code --only} or {@code --generate} excludes it.
   */
  void runWorkload(String workload, Callable<BenchmarkSource> input, SourceMeasurement measurement)
      throws Exception {
    if (workloadFilter.matcher(workload).find()) {
      BenchmarkSource source = input.call();
      if (!generatesOnly) {
        measurement.measureSource(source);
      }
    }
  }

  int scaleCount(int count) {
    return (int) Math.max(2, count * scale);
  }

  Dataset<Row> queryFileState(Path checkpoint) {
    return spark.sql("SELECT * FROM cloud_files_state(%s)".formatted(toSqlLiteral(checkpoint)));
  }

  /** With Delta's parser installed, Spark 4.1 binds no parameters. */
  static String toSqlLiteral(Object text) {
    return Literal.create(text.toString(), DataTypes.StringType).sql();
  }

  /** Returns an unused path in the scratch directory. */
  Path newDirectoryPath() {
    return scratch.resolve(Integer.toString(++directoryCount));
  }

  /** The command that runs a class of this module in a separate JVM. */
  static List<String> buildJavaCommand(List<String> flags, Class<?> main, String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(List.of(java, "@" + ROOT.resolve("config/spark-jvm.args")));
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return command;
  }

  void runLongshore(String... arguments) throws IOException, InterruptedException {
    runProcess(
        Stream.concat(Stream.of(ROOT.resolve("bin/longshore").toString()), Stream.of(arguments))
            .toList());
  }

  /** Returns the output of a command, which must succeed. */
  String runProcess(List<String> command) throws IOException, InterruptedException {
    Path errors = newDirectoryPath();
    Process process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    Timing.checkState(
        process.waitFor() == 0, command.get(0) + " failed: " + output + Files.readString(errors));
    return output;
  }

  @Override
  public void close() throws IOException {
    spark.stop();
    FileUtils.deleteDirectory(scratch.toFile());
  }
}
