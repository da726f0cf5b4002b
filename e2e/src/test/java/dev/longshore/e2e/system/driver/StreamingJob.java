package dev.longshore.e2e.system.driver;

import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.spark.SchemaRestarts;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/**
 * A streaming query, and the commands that run it.
 *
 * @param sink {@code delta}, {@code json} or {@code noop}
 */
public record StreamingJob(StreamFactory rows, String sink, String table, String checkpoint)
    implements Serializable {

  /** Runs one AvailableNow query, and returns the progress of each batch as JSON. */
  public DriverCommand<List<String>> runOnce() {
    return spark -> {
      StreamingQuery query = startQuery(spark, Trigger.AvailableNow());
      query.awaitTermination();
      return getProgressJson(query);
    };
  }

  /** Processes all available files, restarting when the schema evolves. */
  public DriverCommand<List<String>> runAvailableNow() {
    return spark ->
        getProgressJson(SchemaRestarts.run(() -> startQuery(spark, Trigger.AvailableNow())));
  }

  /** Runs until it is stopped or fails, restarting when the schema evolves. */
  public DriverCommand<List<String>> runContinuously() {
    return spark ->
        getProgressJson(SchemaRestarts.run(() -> startQuery(spark, Trigger.ProcessingTime(50))));
  }

  /** The table's rows as JSON, without their nulls. */
  public DriverCommand<List<String>> readTable() {
    return sink.equals("json")
        ? DriverCommands.selectFirstColumn("SELECT value FROM text.`" + table + "`")
        : DriverCommands.runSql("SELECT * FROM delta.`" + table + "`");
  }

  private StreamingQuery startQuery(SparkSession spark, Trigger trigger) throws TimeoutException {
    DataStreamWriter<Row> writer =
        rows.loadStream(spark).writeStream().format(sink).trigger(trigger);
    // Compiled against Spark 4, a direct call does not link on 3.5.
    DynamicMethod.ofMethod(writer.getClass().getName(), "options", Map.class)
        .invoke(
            writer, Map.of("path", table, "checkpointLocation", checkpoint, "mergeSchema", "true"));
    return writer.start();
  }

  private static List<String> getProgressJson(StreamingQuery query) {
    return Arrays.stream(query.recentProgress()).map(progress -> progress.json()).toList();
  }
}
