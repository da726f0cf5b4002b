package dev.longshore.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryProgress;
import org.apache.spark.sql.streaming.Trigger;

/** Starts and monitors the streaming queries that are measured. */
final class Queries {
  private static final int IDLE_POLLS = 10;

  private Queries() {}

  static StreamingQuery startQuery(Dataset<Row> rows, Path checkpoint, Trigger trigger)
      throws TimeoutException {
    return createWriter(rows, checkpoint).format("noop").trigger(trigger).start();
  }

  static StreamingQuery startQuery(
      Dataset<Row> rows, Path checkpoint, Trigger trigger, Consumer<Dataset<Row>> sink)
      throws TimeoutException {
    VoidFunction2<Dataset<Row>, Long> batchFunction = (batch, id) -> sink.accept(batch);
    return createWriter(rows, checkpoint).foreachBatch(batchFunction).trigger(trigger).start();
  }

  static DataStreamWriter<Row> createWriter(Dataset<Row> rows, Path checkpoint) {
    return rows.writeStream().option("checkpointLocation", checkpoint.toString());
  }

  /** Reads all available files into the no-op sink. */
  static StreamingQuery runAvailableNow(Dataset<Row> rows, Path checkpoint) throws Exception {
    StreamingQuery query = startQuery(rows, checkpoint, Trigger.AvailableNow());
    query.awaitTermination();
    return query;
  }

  /** Commits every file without reading it, to populate the checkpoint. */
  static void commitWithoutReading(Dataset<Row> rows, Path checkpoint) throws Exception {
    runAvailableNow(pruneAllFiles(rows), checkpoint);
  }

  /** Adds a filter on {@code _metadata} that matches no file, so that none is opened. */
  static Dataset<Row> pruneAllFiles(Dataset<Row> rows) {
    return rows.where("_metadata.file_size < 0");
  }

  static long countInputRows(StreamingQuery query) {
    return getProgress(query).stream().mapToLong(StreamingQueryProgress::numInputRows).sum();
  }

  /** Throws if the query has failed. */
  static List<StreamingQueryProgress> getProgress(StreamingQuery query) {
    if (query.exception().isDefined()) {
      throw new IllegalStateException(query.exception().get());
    }
    return List.of(query.recentProgress());
  }

  static double getDurationSeconds(StreamingQueryProgress trigger) {
    return trigger.batchDuration() / 1000.0;
  }

  /** Returns the mean duration of a trigger that finds no files, after warm-up. */
  static double measureIdlePoll(Dataset<Row> rows, Path checkpoint) throws Exception {
    StreamingQuery query = startQuery(rows, checkpoint, Trigger.ProcessingTime("2 seconds"));
    try {
      Timing.waitUntil(() -> {
        List<StreamingQueryProgress> warmTriggers = getProgress(query).stream().skip(2).toList();
        return warmTriggers.size() >= IDLE_POLLS
            || warmTriggers.stream().mapToDouble(Queries::getDurationSeconds).sum() > 20;
      });
      Timing.checkState(countInputRows(query) == 0, "An idle stream read rows");
      return getProgress(query).stream()
          .skip(2)
          .mapToDouble(Queries::getDurationSeconds)
          .average()
          .orElseThrow();
    } finally {
      query.stop();
    }
  }
}
