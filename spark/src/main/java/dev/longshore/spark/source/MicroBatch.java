package dev.longshore.spark.source;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.batch.Failure;
import dev.longshore.core.batch.TaskReport;
import dev.longshore.core.stream.IngestStream;
import dev.longshore.core.stream.StreamOffset;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.spark.scan.ReportMode;
import dev.longshore.spark.scan.TaskResultCollector;
import dev.longshore.spark.scan.TaskResultCollector.ReadFailure;
import dev.longshore.spark.shim.SinkInternals;
import dev.longshore.spark.shim.SparkInternals;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.UnknownFieldException;
import org.apache.spark.sql.sources.BaseRelation;
import org.jspecify.annotations.Nullable;

/** The files between two offsets, and the results of the tasks that read them. */
final class MicroBatch {
  private final ResolvedSource source;
  private final IngestStream stream;
  private final @Nullable StreamOffset start;
  private final StreamOffset end;
  private final boolean isReplay;
  private final TaskResultCollector results;
  private volatile List<FileSplit> files = List.of();

  MicroBatch(
      ResolvedSource source,
      IngestStream stream,
      SinkGuard guard,
      @Nullable StreamOffset start,
      StreamOffset end) {
    this.source = source;
    this.stream = stream;
    this.start = start;
    this.end = end;
    this.isReplay = guard.isReplay(end);
    this.results =
        new TaskResultCollector(
            source.scanContext(), stream.createReportWriter(start, end), chooseReportMode(guard));
    if (!SinkInternals.canDropBatches(guard.sink())) {
      // The optimizer can remove the scan, and then no task reports.
      results.writeReport(TaskReport.empty());
    }
  }

  private ReportMode chooseReportMode(SinkGuard guard) {
    if (guard.isInSink(end)) {
      return ReportMode.DISCARD;
    }
    boolean isCluster = !source.config().spark().sparkContext().isLocal();
    return isCluster && guard.checkpoint().getCheckpointLocation().isLocal()
        ? ReportMode.WRITE_ON_DRIVER
        : ReportMode.WRITE_IN_TASK;
  }

  StreamOffset getEnd() {
    return end;
  }

  boolean isReplay() {
    return isReplay;
  }

  Dataset<Row> toDataFrame() {
    BaseRelation relation = source.scanContext().createMicroBatchRelation(this::planFiles, results);
    return SparkInternals.createStreamingDataFrame(source.config().spark(), relation);
  }

  private List<FileSplit> planFiles() throws IOException {
    files =
        stream.planBatch(start, end).stream()
            .map(entry -> FileSplit.ofWholeFile(entry.sequenceNumber(), entry.file()))
            .toList();
    return files;
  }

  /** Records a failure outside the scan's tasks, so that a commit of this batch is rejected. */
  void reportFailure(Exception error) {
    Failure failure =
        results
            .findReadFailure()
            .map(read -> Failure.of(read.error(), read.file()))
            .orElseGet(() -> Failure.of(error, ""));
    results.writeReport(
        new TaskReport(UUID.randomUUID().toString(), 0, 1, 0, false, List.of(), failure));
  }

  void awaitReports() throws IOException {
    results.awaitReports();
  }

  /**
   * Stores the evolved schema if a task failed on new fields.
   *
   * @return the failure of a task, or of the schema update
   */
  Optional<ReadFailure> resolveReadFailure() {
    Optional<ReadFailure> failure = results.findReadFailure();
    if (failure.isPresent()
        && failure.get().error() instanceof UnknownFieldException unknown
        && unknown.isRetryable()) {
      return evolveSchema(unknown)
          .map(error -> new ReadFailure(error, unknown.filePath()))
          .or(() -> failure);
    }
    return failure;
  }

  private Optional<CloudFilesException> evolveSchema(UnknownFieldException unknown) {
    try {
      source
          .schemaResolver()
          .evolveSchema(
              source.scanContext().schema(), files.stream().map(FileSplit::file).toList());
      return Optional.empty();
    } catch (CloudFilesException e) {
      return Optional.of(e);
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      return Optional.of(
          new CloudFilesException(
              ErrorCode.CF_FAILED_TO_EVOLVE_SCHEMA,
              "%s has new fields, but the evolved schema could not be stored: %s. Run the query again."
                  .formatted(unknown.filePath(), e),
              e));
    }
  }
}
