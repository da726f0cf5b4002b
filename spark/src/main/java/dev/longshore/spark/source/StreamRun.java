package dev.longshore.spark.source;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.batch.Failure;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.IngestStream;
import dev.longshore.core.stream.SparkCheckpointReader;
import dev.longshore.core.stream.StreamConfig;
import dev.longshore.core.stream.StreamOffset;
import dev.longshore.format.schema.CaseSensitivity;
import dev.longshore.spark.scan.SparkSettings;
import dev.longshore.spark.scan.TaskResultCollector.ReadFailure;
import dev.longshore.spark.shim.ProgressWaiters;
import dev.longshore.spark.shim.RunningQuery;
import dev.longshore.spark.shim.SinkInternals;
import dev.longshore.spark.shim.SparkInternals;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.jspecify.annotations.Nullable;

/** An open stream and its current micro-batch. Used only on the query's thread. */
final class StreamRun implements Closeable {
  private final ResolvedSource source;
  private final StreamingQuery query;
  private final RunningQuery runningQuery;
  private final SinkGuard sinkGuard;
  private final IngestStream stream;
  private final GaugeSource gauges;
  private final @Nullable ForeachBatchGuard foreachBatchGuard;
  private @Nullable MicroBatch batch;
  private boolean isSingleBatch;
  private boolean isTableChecked;

  /** False while the ledger is in control, which records its own errors. */
  private boolean isSinkRunning;

  StreamRun(ResolvedSource source, Location sourceDirectory) throws IOException {
    this.source = source;
    SourceConfig config = source.config();
    SparkSession spark = config.spark();
    SparkCheckpointReader checkpoint =
        new SparkCheckpointReader(
            config.getStoreFactory().openStore(sourceDirectory), sourceDirectory);
    config.validateCheckpointMapping(checkpoint.getCheckpointLocation());
    query = SinkInternals.getCurrentQuery(spark);
    runningQuery = new RunningQuery(spark);
    sinkGuard = SinkGuard.of(spark, query, checkpoint);
    checkSink(config, sourceDirectory);

    if (source.evolvesAtLoad()) {
      new PendingFiles(config).recordCheckpoint(sourceDirectory);
    }
    ProgressWaiters waiters = new ProgressWaiters(query);
    stream = openStream(config, sourceDirectory);
    stream.setWaiterCheck(waiters::hasWaiters);
    String sourceId = Keys.getName(sourceDirectory.key()).replace("/", "");
    String gaugePrefix = "longshore.%s.%s.source".formatted(runningQuery.getName(), sourceId);
    gauges = GaugeSource.registerSource(spark, gaugePrefix, stream::getMetrics);
    foreachBatchGuard =
        SinkInternals.isForeachBatch(sinkGuard.sink())
            ? new ForeachBatchGuard(source.scanContext(), query.id().toString(), checkpoint)
            : null;
  }

  private void checkSink(SourceConfig config, Location sourceDirectory) {
    CloudFilesException conflict = sinkGuard.findConflict().orElse(null);
    if (conflict == null) {
      return;
    }
    // For a new checkpoint, opening the stream would create a ledger and cloud resources.
    if (sinkGuard.plannedBatchId() >= 0) {
      try (IngestStream existing = openStream(config, sourceDirectory)) {
        existing.recordError(Failure.of(conflict, ""));
      } catch (IOException | CloudFilesException e) {
        conflict.addSuppressed(e);
      }
    }
    throw conflict;
  }

  private static IngestStream openStream(SourceConfig config, Location sourceDirectory)
      throws IOException {
    return new IngestStream(
        new StreamConfig(
            config.getLoadPath(),
            sourceDirectory,
            config.options(),
            config.getStoreFactory(),
            config.getTimeZone(),
            config.spark().sparkContext().defaultParallelism(),
            config.getIndexRoot()));
  }

  void enableAvailableNow() {
    stream.enableAvailableNow();
  }

  Optional<StreamOffset> findBatchEnd(@Nullable StreamOffset start, boolean readsAll)
      throws IOException {
    finishBatch();
    isSingleBatch = readsAll;
    Optional<StreamOffset> end =
        readsAll ? stream.findSingleBatchEnd(start) : stream.findNextBatchEnd(start);
    // Kept if the ledger rejects the batch, so that close() can evolve the schema.
    batch = null;
    return end;
  }

  Dataset<Row> getBatch(@Nullable StreamOffset start, StreamOffset end) {
    if (sinkGuard.isCommitted(end)) {
      return SparkInternals.createStreamingDataFrame(
          source.config().spark(), source.scanContext().createBatchRelation(List.of()));
    }
    checkTableColumns();
    MicroBatch next = new MicroBatch(source, stream, sinkGuard, start, end);
    batch = next;
    isSinkRunning = true;
    if (foreachBatchGuard != null) {
      foreachBatchGuard.startBatch(next);
    }
    return next.toDataFrame();
  }

  private void checkTableColumns() {
    if (isTableChecked) {
      return;
    }
    TableColumnGuard guard =
        new TableColumnGuard(CaseSensitivity.of(SparkSettings.from(source.config().spark())));
    CloudFilesException conflict =
        SinkInternals.findFileTableWrite(query).flatMap(guard::findConflict).orElse(null);
    if (conflict != null) {
      stream.recordError(Failure.of(conflict, ""));
      throw conflict;
    }
    isTableChecked = true;
  }

  /** Makes the evidence about the batch complete, before the ledger evaluates its commit. */
  private void finishBatch() throws IOException {
    isSinkRunning = false;
    if (batch != null) {
      batch.awaitReports();
    }
    if (foreachBatchGuard != null) {
      foreachBatchGuard.finishBatch();
    }
  }

  /** Spark calls for metrics at the end of each trigger, after the batch's commit. */
  Map<String, Long> finishTrigger() throws IOException {
    finishBatch();
    if (isSingleBatch) {
      // No further trigger follows, and Spark only logs what stop() throws.
      stream.checkBatchAccepted();
    } else {
      stream.recordCommits();
    }
    gauges.registerNewGauges();
    return stream.getMetrics();
  }

  /** Runs before the query's end is visible, so that a restart finds the evolved schema. */
  @Override
  public void close() throws IOException {
    try (stream;
        gauges;
        foreachBatchGuard) {
      if (batch != null) {
        Optional<ReadFailure> readFailure = batch.resolveReadFailure();
        if (isSinkRunning) {
          recordQueryFailure(readFailure);
        }
        batch.awaitReports();
      }
    }
  }

  private void recordQueryFailure(Optional<ReadFailure> readFailure) {
    if (query.exception().isEmpty()) {
      return;
    }
    readFailure.map(ReadFailure::error).ifPresent(runningQuery::replaceFailureCause);
    stream.recordError(
        readFailure
            .map(read -> Failure.of(read.error(), read.file()))
            .orElseGet(() -> Failure.of(query.exception().get(), "")));
  }
}
