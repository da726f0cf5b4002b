package dev.longshore.core.stream;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.Futures;
import dev.longshore.core.discovery.Discovery;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import dev.longshore.core.ledger.LedgerIndex;
import dev.longshore.core.ledger.LedgerState;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.ledger.RequestLog;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.metrics.Counters.Counter;
import dev.longshore.core.store.FileInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies operators' requests between batches, each exactly once. */
final class AdminRequestProcessor {
  private static final Logger LOG = LoggerFactory.getLogger(AdminRequestProcessor.class);

  private final FileFilter filter;
  private final RequestLog requestLog;
  private final SparkCheckpointReader checkpoint;
  private final Discovery discovery;
  private final Executor executor;
  private final Counters counters;

  AdminRequestProcessor(
      FileFilter filter,
      RequestLog requestLog,
      SparkCheckpointReader checkpoint,
      Discovery discovery,
      Executor executor,
      Counters counters) {
    this.filter = filter;
    this.requestLog = requestLog;
    this.checkpoint = checkpoint;
    this.discovery = discovery;
    this.executor = executor;
    this.counters = counters;
  }

  /** Returns whether there were any. */
  boolean processRequests() throws IOException {
    long first = requestLog.getState().lastRequestNumber() + 1;
    for (long number = first; ; number++) {
      AdminRequest request =
          AdminRequest.read(checkpoint.store(), checkpoint.sourceDirectory(), number).orElse(null);
      if (request == null) {
        return number > first;
      }
      LOG.info("Applying {}", request);
      switch (request.action()) {
        case BACKFILL -> {
          discovery.requestBackfill();
          requestLog.completeRequest(number, List.of(), List.of());
        }
        case SKIP -> skipFiles(request, number);
        case RETRY, REPLACE -> retryFiles(request, number);
      }
    }
  }

  private void skipFiles(AdminRequest request, long number) throws IOException {
    List<FileEntry> skipped =
        findAffectedEntries(request, requestLog.getState().committedSequenceNumber()).stream()
            .map(entry -> entry.withState(IngestionState.SKIPPED_BY_OPERATOR))
            .toList();
    requestLog.completeRequest(number, skipped, List.of());
    counters.addValue(Counter.SKIPPED, skipped.size());
  }

  private void retryFiles(AdminRequest request, long number) throws IOException {
    // The sink may hold a skipped file of the open batch already, so it rejoins that batch.
    Map<Boolean, List<FileEntry>> entries =
        findAffectedEntries(request, 0).stream()
            .collect(Collectors.partitioningBy(this::isSkippedInOpenBatch));
    List<FileEntry> restored =
        requireNonNull(entries.get(true)).stream()
            .map(entry ->
                entry.toBuilder()
                    .state(IngestionState.WAITING)
                    .statistics(ReadStatistics.NO_ROWS)
                    .build())
            .toList();
    List<FileEntry> retried = requireNonNull(entries.get(false));
    Queue<FileInfo> existing = new ConcurrentLinkedQueue<>();
    Futures.forEach(
        executor,
        retried,
        entry -> filter.getStore().statFile(entry.file().key()).ifPresent(existing::add));
    if (existing.size() < retried.size()) {
      LOG.warn(
          "{} files cannot be read again, because they no longer exist",
          retried.size() - existing.size());
    }
    discovery.registerAgain(
        List.copyOf(existing),
        added ->
            requestLog.completeRequest(
                number,
                restored,
                added.stream()
                    .map(entry ->
                        entry.toBuilder()
                            .replacesEarlierRows(request.action() == AdminRequest.Action.REPLACE)
                            .build())
                    .toList()));
  }

  private boolean isSkippedInOpenBatch(FileEntry entry) {
    LedgerState state = requestLog.getState();
    return entry.state() == IngestionState.SKIPPED_BY_OPERATOR
        && entry.sequenceNumber() > state.committedSequenceNumber()
        && entry.sequenceNumber() <= state.plannedSequenceNumber();
  }

  private List<FileEntry> findAffectedEntries(AdminRequest request, long after) throws IOException {
    Predicate<String> matcher = AdminRequest.createKeyMatcher(request.glob(), filter.getBase());
    LedgerIndex index = requestLog.getIndex();
    List<FileEntry> affected = new ArrayList<>();
    index.forEach(
        after,
        requestLog.getState().lastSequenceNumber(),
        entry -> {
          if (request.appliesTo(entry)
              && matcher.test(entry.file().key())
              && !index.isSuperseded(entry)) {
            affected.add(entry);
          }
        });
    return affected;
  }
}
