package dev.longshore.table.load;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.Clock;
import dev.longshore.core.batch.Failure;
import dev.longshore.core.batch.TaskReport;
import dev.longshore.core.metrics.Counters.Counter;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.IngestStream;
import dev.longshore.core.stream.StreamConfig;
import dev.longshore.core.stream.StreamOffset;
import dev.longshore.table.commit.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run that loads a source's new files into a table. For each batch it writes the offset, the
 * data files, the ledger's evidence, the table's commit and the checkpoint's commit, in that order.
 */
public final class Loader {
  private static final Logger LOG = LoggerFactory.getLogger(Loader.class);
  private static final long IDLE_SLEEP_MILLIS = 10;

  private final LoadSource source;
  private final Table table;
  private final Location checkpointDirectory;
  private final LoadSettings settings;
  private final LoadListener listener;
  private final StopSignal stopSignal;
  private final List<QuarantinedFile> quarantinedFiles = new ArrayList<>();
  private long fileCount;
  private long byteCount;

  public Loader(
      LoadSource source,
      Table table,
      Location checkpointDirectory,
      LoadSettings settings,
      LoadListener listener,
      StopSignal stopSignal) {
    this.source = source;
    this.table = table;
    this.checkpointDirectory = checkpointDirectory;
    this.settings = settings;
    this.listener = listener;
    this.stopSignal = stopSignal;
  }

  /** Loads the files that are available or, with {@code watches}, all files until it is stopped. */
  public LoadResult runLoad(boolean watches) throws IOException {
    LoadCheckpoint checkpoint = LoadCheckpoint.open(source.getStoreFactory(), checkpointDirectory);
    checkpoint.validateTable(table);
    BatchWriter writer =
        new BatchWriter(
            source, table, settings, checkpointDirectory, checkpoint.findPlannedBatchId() < 0);
    listener.onValidated(writer.getProvenance());
    String queryId = checkpoint.writer().createQueryId();
    StreamConfig config =
        source
            .createStreamConfig(checkpoint.reader().sourceDirectory())
            .withChangePolicy(settings.changePolicy());
    try (IngestStream stream = new IngestStream(config)) {
      if (!watches) {
        stream.enableAvailableNow();
      }
      new Run(checkpoint, queryId, stream, writer).loadBatches(watches);
      return createResult(stream, writer);
    }
  }

  private LoadResult createResult(IngestStream stream, BatchWriter writer) {
    Map<String, Long> metrics = stream.getMetrics();
    FileStore store = stream.getFileFilter().getStore();
    return new LoadResult(
        fileCount,
        byteCount,
        metrics.getOrDefault(Counter.ROWS.getMetricName(), 0L),
        metrics.getOrDefault(Counter.RESCUED_ROWS.getMetricName(), 0L),
        metrics.getOrDefault(Counter.SKIPPED.getMetricName(), 0L) - quarantinedFiles.size(),
        writer.getNewColumns(),
        stream.getChangedKeys().stream().map(key -> store.getLocation(key).toString()).toList(),
        List.copyOf(quarantinedFiles));
  }

  /** The batch loop on an open stream. */
  private final class Run implements BatchWriter.BatchContext {
    private final LoadCheckpoint checkpoint;
    private final String queryId;
    private final IngestStream stream;
    private final BatchWriter writer;
    private long batchId;
    private @Nullable StreamOffset start;
    private @Nullable StreamOffset end;
    private boolean isErrorRecorded;

    Run(LoadCheckpoint checkpoint, String queryId, IngestStream stream, BatchWriter writer)
        throws IOException {
      this.checkpoint = checkpoint;
      this.queryId = queryId;
      this.stream = stream;
      this.writer = writer;
      batchId = checkpoint.findCommittedBatchId() + 1;
      start = checkpoint.reader().readCommittedOffset().orElse(null);
    }

    void loadBatches(boolean watches) throws IOException {
      if (checkpoint.findPlannedBatchId() >= batchId) {
        end = checkpoint.reader().readPlannedOffset().orElseThrow();
        loadBatch(table.findLastBatchId(queryId).orElse(-1) >= batchId);
      }
      while (!isStopped()) {
        end = stopSignal.callInterruptibly(() -> stream.findNextBatchEnd(start)).orElse(null);
        if (end != null) {
          checkpoint.writer().writeOffset(batchId, end, Clock.SYSTEM.getMillis());
          loadBatch(false);
        } else if (watches) {
          Clock.SYSTEM.sleep(IDLE_SLEEP_MILLIS);
        } else {
          return;
        }
      }
    }

    private void loadBatch(boolean isInTable) throws IOException {
      try {
        Batch batch = new Batch(batchId, stream.planBatch(start, requireNonNull(end)));
        if (isInTable) {
          prepareCommit(TaskReport.empty());
          writer.finishCommittedBatch(batchId);
        } else if (!writer.writeBatch(batch, this)) {
          return;
        }
        checkpoint.writer().writeCommit(batchId);
        stream.checkBatchAccepted();
        recordBatch(batch);
      } catch (IOException | RuntimeException e) {
        recordError(Failure.of(e, ""));
        throw e;
      }
    }

    private void recordBatch(Batch batch) {
      LOG.info("Committed batch {} to {}", batchId, table.getLocation());
      batchId++;
      start = end;
      for (FileInfo file : batch.getFileInfos()) {
        fileCount++;
        byteCount += file.size();
      }
      quarantinedFiles.addAll(batch.getQuarantinedFiles());
      batch.getQuarantinedFiles().forEach(listener::onQuarantined);
      listener.onProgress(fileCount, fileCount + getBacklogFileCount());
    }

    private long getBacklogFileCount() {
      return stream.getMetrics().getOrDefault("numFilesOutstanding", 0L);
    }

    @Override
    public String getQueryId() {
      return queryId;
    }

    @Override
    public TaskMonitor createMonitor() {
      long loadedCount = fileCount;
      long batchSize =
          requireNonNull(end).sequenceNumber() - (start == null ? 0 : start.sequenceNumber());
      long knownCount = loadedCount + batchSize + getBacklogFileCount();
      return new TaskMonitor(
          this::isStopped, count -> listener.onProgress(loadedCount + count, knownCount));
    }

    @Override
    public void prepareCommit(TaskReport report) throws IOException {
      stream
          .createReportWriter(start, requireNonNull(end))
          .write(checkpoint.reader().store(), report);
      stream.checkWriterEpoch();
    }

    @Override
    public void recordError(Failure failure) {
      if (!isErrorRecorded) {
        isErrorRecorded = true;
        stream.recordError(failure);
      }
    }

    @Override
    public boolean isStopped() {
      return stopSignal.isStopped();
    }
  }
}
