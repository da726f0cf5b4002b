package dev.longshore.spark.shim;

import dev.longshore.format.shim.DynamicMethod;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/** Starts streaming queries. The return type of the writer's {@code option} differs by release. */
public final class StreamWriters {
  private static final DynamicMethod SET_OPTION =
      DynamicMethod.ofMethod(
          DataStreamWriter.class.getName(), "option", String.class, String.class);

  private StreamWriters() {}

  public static StreamingQuery startAvailableNow(
      Dataset<Row> rows, String outputMode, String provider, String checkpoint, String tableName)
      throws TimeoutException {
    DataStreamWriter<Row> writer = rows.writeStream();
    SET_OPTION.invoke(writer, "checkpointLocation", checkpoint);
    return writer
        .format(provider)
        .outputMode(outputMode)
        .trigger(Trigger.AvailableNow())
        .toTable(tableName);
  }
}
