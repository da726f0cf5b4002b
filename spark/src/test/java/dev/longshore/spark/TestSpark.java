package dev.longshore.spark;

import dev.longshore.format.Format;
import dev.longshore.format.schema.SchemaFixture;
import dev.longshore.spark.scan.SparkSettings;
import dev.longshore.spark.scan.SparkTaskRunner;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** The one Spark session of a test JVM, and helpers that run queries on it. */
public final class TestSpark {
  private static final SparkSession SESSION = createSession();

  private TestSpark() {}

  public static SparkSession getSession() {
    return SESSION;
  }

  private static SparkSession createSession() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", "1")
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.warehouse.dir", Path.of("target/warehouse").toUri().toString())
        // Isolation makes each query compile its generated code again.
        .config("spark.sql.artifact.isolation.enabled", "false")
        .config("spark.databricks.delta.snapshotPartitions", "1")
        .config("spark.log.level", "WARN")
        // Kryo cannot serialize records, so it exposes any RDD of them.
        .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .getOrCreate();
  }

  /** A {@code cloudFiles} reader that does not wait for files to settle. */
  public static DataStreamReader newStreamReader(String format) {
    return SESSION
        .readStream()
        .format("cloudFiles")
        .option("cloudFiles.format", format)
        .option("cloudFiles.settleTime", "0 seconds");
  }

  /** Runs a stream until nothing is new, and returns the rows that this run delivered. */
  public static List<Row> runAvailableNow(Dataset<Row> stream, Path checkpoint)
      throws StreamingQueryException {
    List<Row> rows = new CopyOnWriteArrayList<>();
    startQuery(stream, checkpoint, Trigger.AvailableNow(), rows::addAll).awaitTermination();
    return rows;
  }

  /** Starts a stream that passes each batch's rows to the sink. */
  public static StreamingQuery startQuery(
      Dataset<Row> stream, Path checkpoint, Trigger trigger, Consumer<List<Row>> sink) {
    try {
      return stream
          .writeStream()
          .option("checkpointLocation", checkpoint.toString())
          .trigger(trigger)
          .foreachBatch((Dataset<Row> batch, Long id) -> {
            sink.accept(batch.collectAsList());
          })
          .start();
    } catch (TimeoutException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A source directory that is read with this session's settings and tasks. */
  public static SchemaFixture newSourceDirectory(Format format, Path root) {
    return new SchemaFixture(
        format, root, () -> SparkSettings.from(SESSION), new SparkTaskRunner(SESSION));
  }
}
