package dev.longshore.spark.source;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.stream.SparkCheckpointReader;
import dev.longshore.core.stream.StreamOffset;
import dev.longshore.spark.shim.SinkInternals;
import java.io.IOException;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.jspecify.annotations.Nullable;

/**
 * Compares a query's sink with its checkpoint at the start of a run. A sink discards every batch
 * whose id it has seen, so a checkpoint that is older than the table would lose files.
 *
 * @param committedEnd the end of the latest committed batch
 * @param pendingEnd the end of the batch that an earlier run planned and did not commit
 * @param plannedBatchId the latest id in the offset log, or -1
 * @param sinkBatchId the latest id that the sink has committed, or -1 if none or unknown
 */
record SinkGuard(
    SparkCheckpointReader checkpoint,
    Object sink,
    @Nullable StreamOffset committedEnd,
    @Nullable StreamOffset pendingEnd,
    long plannedBatchId,
    long sinkBatchId) {

  static SinkGuard of(SparkSession spark, StreamingQuery query, SparkCheckpointReader checkpoint)
      throws IOException {
    Object sink = SinkInternals.getSink(query);
    StreamOffset committedEnd = checkpoint.readCommittedOffset().orElse(null);
    return new SinkGuard(
        checkpoint,
        sink,
        committedEnd,
        checkpoint.readPlannedOffset().filter(end -> !end.equals(committedEnd)).orElse(null),
        checkpoint.findPlannedBatchId().orElse(-1),
        SinkInternals.findLastBatchId(spark, sink, query.id().toString()).orElse(-1));
  }

  /** Returns the error that stops the query if the sink would discard its next batch. */
  Optional<CloudFilesException> findConflict() {
    return sinkBatchId > plannedBatchId
        ? Optional.of(checkpoint.createSinkAheadError("The sink " + sink, sinkBatchId))
        : Optional.empty();
  }

  /** On a restart, Spark requests the latest committed batch again and does not run it. */
  boolean isCommitted(StreamOffset end) {
    return end.equals(committedEnd);
  }

  boolean isReplay(StreamOffset end) {
    return end.equals(pendingEnd);
  }

  /** Whether an earlier run committed the batch to the sink, and stopped before Spark's commit. */
  boolean isInSink(StreamOffset end) {
    return isReplay(end) && sinkBatchId == plannedBatchId;
  }
}
