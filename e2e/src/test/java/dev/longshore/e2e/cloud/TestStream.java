package dev.longshore.e2e.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/**
 * A stream of JSON files with an {@code id}, into a table on the local disk.
 *
 * @param workDirectory the local directory that contains the table
 */
public record TestStream(
    String source, String checkpoint, String workDirectory, Map<String, String> options) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Starts the JVM's session, which the caller stops. */
  public static SparkSession startSpark() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.log.level", "WARN")
        .config("spark.sql.shuffle.partitions", "1")
        .config("spark.sql.artifact.isolation.enabled", "false")
        .config("spark.sql.warehouse.dir", Path.of("target/warehouse").toUri().toString())
        .getOrCreate();
  }

  /** A session whose Hadoop configuration has these settings. */
  public static SparkSession createSession(Map<String, String> hadoop) {
    SparkSession spark = startSpark().newSession();
    hadoop.forEach((key, value) -> spark.conf().set(key, value));
    return spark;
  }

  public TestStream withOption(String key, String value) {
    Map<String, String> more = new HashMap<>(options);
    more.put(key, value);
    return new TestStream(source, checkpoint, workDirectory, more);
  }

  /** Without a schema location, the schema is declared. */
  public StreamingQuery startQuery(SparkSession spark, Trigger trigger) throws TimeoutException {
    var reader =
        spark
            .readStream()
            .format("cloudFiles")
            .option("cloudFiles.format", "json")
            .options(options);
    return (options.containsKey("cloudFiles.schemaLocation") ? reader : reader.schema("id INT"))
        .load(source)
        .selectExpr("CAST(id AS INT) AS id")
        .writeStream()
        .format("json")
        .option("checkpointLocation", checkpoint)
        .trigger(trigger)
        .start(getTableDirectory().toUri().toString());
  }

  public void runAvailableNow(SparkSession spark) throws Exception {
    startQuery(spark, Trigger.AvailableNow()).awaitTermination();
  }

  /** Runs the stream in a new JVM with this class path, until that process is killed. */
  public Process startDriverProcess(Map<String, String> hadoop, Map<String, String> environment)
      throws IOException {
    ProcessBuilder driver =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + Path.of(System.getProperty("longshore.root"), "config/spark-jvm.args"),
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Djava.io.tmpdir=" + Files.createDirectories(Path.of(workDirectory, "tmp")),
            "-cp",
            System.getProperty("java.class.path"),
            TestStream.class.getName(),
            JSON.writeValueAsString(this),
            JSON.writeValueAsString(hadoop));
    driver.environment().putAll(environment);
    return driver.redirectErrorStream(true).redirectOutput(getLogFile().toFile()).start();
  }

  public static void main(String[] arguments) throws Exception {
    SparkSession spark = createSession(JSON.readerForMapOf(String.class).readValue(arguments[1]));
    // Standard input closes when the test JVM exits.
    // A dedicated thread, because the JDK's HTTP client needs the common pool's only worker.
    Thread.ofPlatform()
        .daemon()
        .start(() -> System.exit(new Scanner(System.in, UTF_8).hasNext() ? 1 : 0));
    JSON.readValue(arguments[0], TestStream.class)
        .startQuery(spark, Trigger.ProcessingTime(0))
        .awaitTermination();
  }

  /** Returns the file that receives the driver process's output. */
  @JsonIgnore
  public Path getLogFile() {
    return Path.of(workDirectory, "driver.log");
  }

  /** The rows that the sink has committed. */
  public List<Integer> readIds(SparkSession spark) {
    return Files.exists(getTableDirectory().resolve("_spark_metadata/0"))
        ? spark
            .read()
            .schema("id INT")
            .json(getTableDirectory().toUri().toString())
            .collectAsList()
            .stream()
            .map(row -> row.getInt(0))
            .toList()
        : List.of();
  }

  /** One column of {@code cloud_files_state}. */
  public List<String> readStateColumn(SparkSession spark, String column) {
    return spark
        .sql("SELECT %s FROM cloud_files_state('%s')".formatted(column, checkpoint))
        .collectAsList()
        .stream()
        .map(row -> row.getString(0))
        .toList();
  }

  /** Returns the queue from the stream's resource record. The checkpoint must be local. */
  public String readQueueName() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(checkpoint))) {
      Path record =
          files
              .filter(file -> file.toString().matches(".*/_notification_resources/[^./]+\\.json"))
              .findAny()
              .orElseThrow();
      return JSON.readTree(record.toFile()).path("queue").asText();
    }
  }

  private Path getTableDirectory() {
    return Path.of(workDirectory, "table");
  }
}
