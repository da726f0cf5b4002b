package dev.longshore.core.stream;

import dev.longshore.core.Clock;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import dev.longshore.core.SourceFileException;
import dev.longshore.core.batch.Failure;
import dev.longshore.core.batch.TaskReportStore;
import dev.longshore.core.batch.TaskReportWriter;
import dev.longshore.core.change.ChangePolicy;
import dev.longshore.core.clean.CleanupPolicy;
import dev.longshore.core.clean.ConsumerCheckpoints;
import dev.longshore.core.clean.EntryExpirer;
import dev.longshore.core.clean.MaintenanceService;
import dev.longshore.core.discovery.Discovery;
import dev.longshore.core.discovery.DiscoveryScheduler;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.Ledger;
import dev.longshore.core.listing.ParallelListing;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.options.CleanOptions;
import dev.longshore.core.options.FeedOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.OptionCatalog;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of a stream on its checkpoint. The engine calls {@link #findNextBatchEnd}, writes that
 * offset to its own log, reads the files of {@link #planBatch} in tasks that report through {@link
 * #createReportWriter}, and commits. Everything else follows from those calls.
 *
 * <p>{@link #getMetrics} and {@link #recordError} may be called from any thread, the rest from one.
 */
public final class IngestStream implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(IngestStream.class);
  private static final Pattern TEMPORARY_CHECKPOINT = Pattern.compile("temporary-[0-9a-f-]{36}/");
  private static final long REQUEST_POLL_INTERVAL_MILLIS = 1000;
  private static final long CLEANUP_TIMEOUT_MILLIS = 1000;
  static final int QUEUE_THREADS = 16;

  private enum TriggerMode {
    CONTINUOUS,
    AVAILABLE_NOW,
    SINGLE_BATCH
  }

  private final Closer closer = new Closer();
  private final Options options;
  private final Clock clock;
  private final FileFilter filter;
  private final Ledger ledger;
  private final BatchLimits limits;
  private final BatchTracker batches;
  private final Backlog backlog;
  private final Discovery discovery;
  private final DiscoveryScheduler scheduler;
  private final boolean canReplaceRows;
  private final MaintenanceService maintenance;
  private final AdminRequestProcessor requests;
  private final StatusReporter statusReporter;
  private final SourceExistenceCheck existenceCheck;
  private final long committedAtStart;
  private TriggerMode triggerMode = TriggerMode.CONTINUOUS;
  private long requestsPolledAt;
  private BooleanSupplier waiterCheck = () -> false;

  /** The end of the latest batch that the engine is known to have started. */
  private long lastBatchEnd;

  /** Set once the sink has committed a batch that it did not write, and until that is thrown. */
  private @Nullable CloudFilesException rejection;

  /** Validates the options, opens the ledger and connects to the queue, if there is one. */
  public IngestStream(StreamConfig config) throws IOException {
    try {
      options = config.options();
      clock = config.clock();
      canReplaceRows = config.changePolicy() != ChangePolicy.STOP;
      OptionCatalog.validateOptions(options);
      EntryExpirer.validateMaxFileAge(options);
      FileStoreFactory stores = config.stores();
      FileStore checkpointStore = stores.openStore(config.sourceDirectory());
      SparkCheckpointReader sparkCheckpoint =
          new SparkCheckpointReader(checkpointStore, config.sourceDirectory());
      List<Location> checkpoints =
          new ArrayList<>(List.of(sparkCheckpoint.getCheckpointLocation()));
      checkpoints.addAll(ConsumerCheckpoints.resolveCheckpoints(options, stores));
      filter = FileFilter.of(stores, config.loadPath(), options, config.zone(), checkpoints);
      CleanupPolicy policy =
          createCleanupPolicy(filter, config, sparkCheckpoint.getCheckpointLocation());

      int threadCount = ParallelListing.getThreadCount(filter.getStore());
      int queueThreadCount = options.get(NotificationOptions.USE_NOTIFICATIONS) ? QUEUE_THREADS : 0;
      Executor io =
          closer.createExecutor(config.executorFactory(), "io", threadCount + queueThreadCount);
      Executor checkpointIo =
          closer.createExecutor(
              config.executorFactory(),
              "checkpoint",
              ParallelListing.getThreadCount(checkpointStore));
      Executor runner = closer.createExecutor(config.executorFactory(), "maintenance", 1);
      Executor cleaners = closer.createExecutor(config.executorFactory(), "clean", threadCount);
      Optional<StreamOffset> planned = sparkCheckpoint.readPlannedOffset();
      ledger =
          closer.addResource(
              openLedger(config, sparkCheckpoint, filter, planned.isPresent(), checkpointIo));
      if (ledger.getFeedState().isFeed()) {
        throw new CloudFilesException(
            ErrorCode.CF_INVALID_PATH,
            "%s is a shared feed. Give the stream a checkpoint of its own, and set %s to the feed."
                .formatted(
                    sparkCheckpoint.getCheckpointLocation(), FeedOptions.FILE_EVENTS_LOCATION));
      }
      Counters counters = new Counters();
      limits = BatchLimits.of(options, config.taskSlots());
      TaskReportStore reportStore =
          new TaskReportStore(checkpointStore, config.sourceDirectory(), checkpointIo);
      batches =
          new BatchTracker(
              ledger.getBatchLog(),
              sparkCheckpoint,
              reportStore,
              filter.getBase(),
              clock,
              counters);
      // Validated before any file is registered, which could reuse lost sequence numbers.
      lastBatchEnd = batches.toSequenceNumber(planned.orElse(null));
      // The run that the sink misled has ended, so this one reads the requeued files.
      batches.recordCommits().ifPresent(error -> LOG.warn("{}", error.getMessage()));
      committedAtStart = ledger.getState().committedSequenceNumber();

      backlog = new Backlog(ledger.getBatchLog());
      existenceCheck = new SourceExistenceCheck(filter, ledger.getIndex(), clock);
      statusReporter =
          new StatusReporter(config, filter.getLoadPath(), ledger, checkpointStore, counters);
      closer.addResource(() -> statusReporter.writeStatus(false));
      maintenance =
          closer.addResource(
              new MaintenanceService(
                  filter,
                  options,
                  ledger.getCleanupLog(),
                  clock,
                  counters,
                  policy,
                  stores,
                  config.indexRoot(),
                  runner,
                  cleaners));
      discovery =
          callRecordingError(() -> {
            maintenance.recoverRemovals();
            return closer.addResource(
                new Discovery(
                    filter,
                    options,
                    config.changePolicy(),
                    ledger,
                    stores,
                    config.sourceDirectory(),
                    clock,
                    io,
                    counters));
          });
      scheduler = discovery.getScheduler();
      requests =
          new AdminRequestProcessor(
              filter, ledger.getRequestLog(), sparkCheckpoint, discovery, io, counters);
      // Now, so that a skip applies to a batch that is about to be replayed.
      callRecordingError(requests::processRequests);
      statusReporter.writeStatus(true);
    } catch (IOException | RuntimeException e) {
      try (closer) {
        throw e;
      }
    }
  }

  private static CleanupPolicy createCleanupPolicy(
      FileFilter filter, StreamConfig config, Location checkpoint) throws IOException {
    CleanupPolicy policy = new CleanupPolicy(filter, config.options(), config.stores());
    if (policy.getMode() != CleanOptions.CleanMode.OFF
        && TEMPORARY_CHECKPOINT.matcher(Keys.getName(checkpoint.key())).matches()) {
      throw new CloudFilesException(
          ErrorCode.CF_CLEAN_SOURCE_TEMPORARY_CHECKPOINT,
          "A query with a temporary checkpoint keeps no record, so it may not clean its source."
              + " Set checkpointLocation, or set cloudFiles.cleanSource to OFF.");
    }
    policy.checkWritable();
    return policy;
  }

  private static Ledger openLedger(
      StreamConfig config,
      SparkCheckpointReader sparkCheckpoint,
      FileFilter filter,
      boolean hasOffsets,
      Executor executor)
      throws IOException {
    long preExistingBefore =
        config.options().get(SourceOptions.INCLUDE_EXISTING_FILES)
            ? 0
            : sparkCheckpoint.readQueryStartTime().orElse(config.clock().getMillis());
    return Ledger.open(
        new Ledger.Config(
            sparkCheckpoint.store(),
            config.sourceDirectory(),
            filter.getBase().getFileSystemUri(),
            () -> {
              if (hasOffsets) {
                throw sparkCheckpoint.createMismatchError("without their ledger");
              }
              return preExistingBefore;
            },
            config.indexRoot(),
            executor));
  }

  public FileFilter getFileFilter() {
    return filter;
  }

  /** Makes this run stop once it has read the files that are available now. */
  public void enableAvailableNow() {
    triggerMode = TriggerMode.AVAILABLE_NOW;
  }

  /** Sets the check for a caller that waits for all available files in a continuous run. */
  public void setWaiterCheck(BooleanSupplier hasWaiters) {
    waiterCheck = hasWaiters;
  }

  /**
   * Looks for new files and returns the end of the next batch. Empty means that a poll which
   * started in this call found nothing; the call may block for about a second.
   *
   * @param start the end of the previous batch, or null for the first
   */
  public Optional<StreamOffset> findNextBatchEnd(@Nullable StreamOffset start) throws IOException {
    return callRecordingError(() -> planNextBatch(batches.toSequenceNumber(start)));
  }

  /** Returns the end of one batch that holds all available files, whatever the limits. */
  public Optional<StreamOffset> findSingleBatchEnd(@Nullable StreamOffset start)
      throws IOException {
    triggerMode = TriggerMode.SINGLE_BATCH;
    return findNextBatchEnd(start);
  }

  private Optional<StreamOffset> planNextBatch(long start) throws IOException {
    ledger.checkWritable();
    lastBatchEnd = Math.max(lastBatchEnd, start);
    checkBatchAccepted();
    if (clock.getMillis() - requestsPolledAt >= REQUEST_POLL_INTERVAL_MILLIS) {
      requestsPolledAt = clock.getMillis();
      if (requests.processRequests()) {
        backlog.invalidateCounts();
      }
    }
    Optional<StreamOffset> lostEnd = batches.findLostBatchEnd(start);
    if (lostEnd.isPresent()) {
      return lostEnd;
    }

    BacklogAfter monitor = new BacklogAfter(start);
    switch (triggerMode) {
      case CONTINUOUS -> scheduler.pollSource(monitor);
      case AVAILABLE_NOW -> scheduler.drainUntilBatch(monitor);
      case SINGLE_BATCH -> scheduler.drainCompletely(monitor);
    }
    if (monitor.isEmpty()) {
      finishIdleTrigger();
      return Optional.empty();
    }
    lastBatchEnd =
        backlog.planNextBatch(triggerMode == TriggerMode.SINGLE_BATCH ? BatchLimits.NONE : limits);
    existenceCheck.recordFileFound();
    statusReporter.setSourceMissing(false);
    maintenance.scheduleMaintenance(true);
    statusReporter.recordPoll(backlog);
    return Optional.of(new StreamOffset(ledger.getId(), lastBatchEnd));
  }

  private void finishIdleTrigger() throws IOException {
    boolean stopsByItself = triggerMode != TriggerMode.CONTINUOUS;
    // A run that has read files may have emptied its source by clean-up.
    boolean isMissing =
        !(stopsByItself && lastBatchEnd > committedAtStart) && existenceCheck.isSourceMissing();
    statusReporter.setSourceMissing(isMissing);
    if (isMissing && stopsByItself) {
      throw existenceCheck.createMissingSourceError();
    }
    statusReporter.clearError();
    maintenance.scheduleMaintenance(false);
    statusReporter.recordPoll(backlog);
    if (stopsByItself) {
      finishCleanup();
    }
  }

  private void finishCleanup() throws IOException {
    maintenance.runToCompletion(
        options.get(CleanOptions.WAIT_FOR_COMPLETION) ? Long.MAX_VALUE : CLEANUP_TIMEOUT_MILLIS);
  }

  /** Returns a batch's files in order; identical on every replay unless an operator skips one. */
  public List<FileEntry> planBatch(@Nullable StreamOffset start, StreamOffset end)
      throws IOException {
    List<FileEntry> entries =
        batches.planBatch(batches.toSequenceNumber(start), batches.toSequenceNumber(end));
    for (FileEntry entry : entries) {
      if (entry.replacesEarlierRows() && !canReplaceRows) {
        String path = filter.getStore().getLocation(entry.file().key()).toString();
        throw new SourceFileException(
            ErrorCode.CF_REPLACE_NOT_POSSIBLE,
            "%s is to replace its earlier rows, which a Spark query cannot do. Run `longshore ingest` once, or `longshore skip` the file."
                .formatted(path),
            path);
      }
    }
    return entries;
  }

  /** Returns the keys of the changed files that this run has reported instead of reading. */
  public List<String> getChangedKeys() {
    return discovery.getChangedKeys();
  }

  /** Throws if another driver has opened the checkpoint since this one did. */
  public void checkWriterEpoch() throws IOException {
    ledger.checkWriterEpoch();
  }

  /** Returns what the tasks of a batch report through. A batch with no report counts as dropped. */
  public TaskReportWriter createReportWriter(@Nullable StreamOffset start, StreamOffset end) {
    return batches.createReportWriter(
        batches.toSequenceNumber(start), batches.toSequenceNumber(end));
  }

  /** Records a batch that the engine has committed, so that metrics and clean-up see it. */
  public void recordCommits() throws IOException {
    long committed = ledger.getState().committedSequenceNumber();
    if (Math.max(lastBatchEnd, ledger.getState().plannedSequenceNumber()) <= committed) {
      return;
    }
    Optional<CloudFilesException> error = batches.recordCommits();
    if (error.isPresent()) {
      rejection = error.get();
      backlog.invalidateCounts();
      recordError(Failure.of(rejection, ""));
    } else if (ledger.getState().committedSequenceNumber() > committed) {
      statusReporter.clearError();
      maintenance.recordBatchRead();
    }
  }

  /** Throws if the sink committed a batch that it did not write. Its files are pending again. */
  public void checkBatchAccepted() throws IOException {
    recordCommits();
    CloudFilesException error = rejection;
    rejection = null;
    if (error != null) {
      throw error;
    }
  }

  /** Records the error that ends the query, for {@code status}. Call it before {@link #close}. */
  public void recordError(Failure failure) {
    statusReporter.recordError(failure);
  }

  private <T> T callRecordingError(Futures.IoSupplier<T> call) throws IOException {
    try {
      return call.get();
    } catch (IOException | RuntimeException e) {
      if (!Thread.currentThread().isInterrupted()) {
        recordError(
            e instanceof IOException storeError
                ? Failure.ofStoreError(storeError)
                : Failure.of(e, ""));
      }
      throw e;
    }
  }

  public Map<String, Long> getMetrics() {
    return statusReporter.getMetrics();
  }

  @Override
  public void close() throws IOException {
    try (closer) {
      if (ledger.isWritable()) {
        checkBatchAccepted();
        // The engine asks such a run for no further batch, so this is its only clean-up.
        if (triggerMode == TriggerMode.SINGLE_BATCH
            && lastBatchEnd > committedAtStart
            && lastBatchEnd <= ledger.getState().committedSequenceNumber()) {
          finishCleanup();
        }
      }
    }
  }

  /** The backlog of the batch that starts after a sequence number. */
  private final class BacklogAfter implements DiscoveryScheduler.BacklogMonitor {
    private final long start;

    BacklogAfter(long start) {
      this.start = start;
    }

    @Override
    public boolean isEmpty() throws IOException {
      backlog.updateCounts(start);
      return backlog.getFileCount() == 0;
    }

    @Override
    public boolean fillsBatch() throws IOException {
      backlog.updateCounts(start);
      return backlog.getFileCount() >= limits.maxFiles()
          || backlog.getByteCount() >= limits.maxBytes();
    }

    @Override
    public boolean hasWaiters() {
      return waiterCheck.getAsBoolean();
    }

    @Override
    public void reportProgress() throws IOException {
      maintenance.scheduleMaintenance(!isEmpty());
      statusReporter.recordPoll(backlog);
    }
  }
}
