package dev.longshore.core.discovery;

import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.filter.TableDetector;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import dev.longshore.core.ledger.FileRegistry;
import dev.longshore.core.ledger.LatestFileEntry;
import dev.longshore.core.ledger.LedgerState;
import dev.longshore.core.ledger.ListingState;
import dev.longshore.core.listing.ListingConsumer;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.metrics.Counters.Counter;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;

/**
 * The only path from discovery into the ledger. It drops known files, defers those that cannot be
 * classified yet, and registers the rest in bulk. Thread-safe.
 */
final class FileDeduplicator {
  private static final int MAX_BUFFERED_FILES = 50_000;
  private static final int LOCAL_LOOKUP_BATCH_SIZE = 256;
  private static final long MAX_SETTLE_WAIT_MILLIS = 5000;

  /** What is known about a proposed version. */
  enum Evidence {
    /** From a listing: possibly stale, and possibly of an incomplete file. */
    LISTED,
    /** From an event: possibly stale, but of a complete file. */
    PUBLISHED,
    /** Just looked up, because an event reported a completed write at its key. */
    CURRENT_AFTER_EVENT,
    /** Just looked up, and not open for writing. */
    CURRENT;

    boolean isCurrent() {
      return this == CURRENT || this == CURRENT_AFTER_EVENT;
    }
  }

  private enum Decision {
    IGNORE,
    REGISTER,
    /** Classify it again when it is next proposed. */
    EMPTY,
    /** Look it up later and classify it again. */
    DEFER
  }

  private final FileFilter filter;
  private final FileStore store;
  private final FileRegistry registry;
  private final ListingState listingState;
  private final FileClassifier classifier;
  private final Clock clock;
  private final Counters counters;
  private final long settleMillis;
  private final DeferredFiles deferred;
  private final RegistrationOrder order;
  private final Map<String, FileEntry> buffered = new LinkedHashMap<>();
  private final Map<String, byte[]> bufferedCacheValues = new LinkedHashMap<>();
  private boolean isFirstListing = true;

  FileDeduplicator(
      FileFilter filter,
      Options options,
      FileRegistry registry,
      ListingState listingState,
      FileClassifier classifier,
      Clock clock,
      Counters counters) {
    this.filter = filter;
    this.registry = registry;
    this.listingState = listingState;
    this.classifier = classifier;
    this.clock = clock;
    this.counters = counters;
    store = filter.getStore();
    settleMillis =
        store.exposesPartialFiles()
            ? options.get(SourceOptions.SETTLE_TIME).toApproximateMillis()
            : 0;
    order = RegistrationOrder.of(options);
    deferred = new DeferredFiles(settleMillis, order.isStrict());
  }

  /** Whether a listing must end, and {@link #awaitDeferredFiles} return, before a flush. */
  boolean isOrderStrict() {
    return order.isStrict();
  }

  /** Buffers the deferred files once they settle. Only a run's first listing waits for long. */
  void awaitDeferredFiles(Executor executor) throws IOException {
    long millis = getMillisToSettle();
    if (isFirstListing || millis <= MAX_SETTLE_WAIT_MILLIS) {
      clock.sleep(millis);
    }
    isFirstListing = false;
    recheckDeferredFiles(executor);
  }

  boolean isPathOccupied(String key) throws IOException {
    return classifier.isPathOccupied(key);
  }

  /** Returns the latest version that is registered or buffered at this key. */
  synchronized Optional<FileInfo> findLatestVersion(String key) throws IOException {
    FileEntry unwritten = buffered.get(key);
    return unwritten != null
        ? Optional.of(unwritten.file())
        : Optional.ofNullable(registry.getIndex().findLatestEntry(key)).map(LatestFileEntry::file);
  }

  /** Classifies files that pass the filter. New ones are durable after the next {@link #flush}. */
  synchronized ListingConsumer.Result addFiles(
      List<FileInfo> files, DiscoveryMode discoveryMode, Evidence evidence) throws IOException {
    long now = clock.getMillis();
    long minModificationTime = classifier.getMinModificationTime(now);
    int newFileCount = 0;
    List<String> pendingKeys = new ArrayList<>();
    for (FileInfo file : files) {
      Decision decision = decideAction(file, evidence, now, minModificationTime);
      if (decision == Decision.DEFER) {
        deferFile(file, discoveryMode, now);
      } else if (evidence.isCurrent() || decision == Decision.REGISTER) {
        deferred.removeKey(file.key());
      }
      if (decision == Decision.REGISTER) {
        IngestionState state = classifier.getInitialState(file, now);
        buffered.put(file.key(), FileEntry.of(file, discoveryMode, now, state));
      } else if (decision != Decision.IGNORE) {
        pendingKeys.add(file.key());
      }
      newFileCount += decision == Decision.IGNORE ? 0 : 1;
    }
    if (buffered.size() >= MAX_BUFFERED_FILES && !order.isStrict()) {
      flush();
    }
    return new ListingConsumer.Result(newFileCount, pendingKeys);
  }

  private Decision decideAction(
      FileInfo file, Evidence evidence, long now, long minModificationTime) throws IOException {
    FileEntry unwritten = buffered.get(file.key());
    if (unwritten != null) {
      // Another version is classified once the buffered one is in the ledger.
      return file.isSameVersion(unwritten.file()) ? Decision.IGNORE : Decision.DEFER;
    }
    FileClassifier.Classification classification =
        classifier.classifyFile(file, minModificationTime);
    if (classification == FileClassifier.Classification.KNOWN) {
      return Decision.IGNORE;
    } else if (file.size() == 0) {
      return Decision.EMPTY;
    }
    // A stale listing or a late event could otherwise register an older version again.
    boolean isStale =
        classification == FileClassifier.Classification.NEW_VERSION && !evidence.isCurrent();
    if (isStale || classification == FileClassifier.Classification.BLOCKED) {
      return Decision.DEFER;
    }
    return classifier.isPreExisting(file, now) || isComplete(file, evidence, now)
        ? Decision.REGISTER
        : Decision.DEFER;
  }

  private boolean isComplete(FileInfo file, Evidence evidence, long now) {
    boolean hasSettled = deferred.getSettleTime(file, now) <= now;
    return switch (evidence) {
      case PUBLISHED -> true;
      case CURRENT_AFTER_EVENT -> hasSettled || file.modificationTime() + settleMillis <= now;
      case CURRENT -> hasSettled;
      // Without a change time, only a lookup shows whether the file is still open.
      case LISTED -> hasSettled && (file.changeTime() != 0 || !store.exposesPartialFiles());
    };
  }

  private void deferFile(FileInfo file, DiscoveryMode discoveryMode, long now) throws IOException {
    // One request may belong to the running listing, which will not propose this file again.
    if (!deferred.addFile(file, discoveryMode, now)
        && listingState.getRequestedCount() <= listingState.getCompletedCount() + 1) {
      listingState.requestFullListing();
    }
  }

  /** Looks up the deferred files that may have settled, and classifies them again. */
  void recheckDeferredFiles(Executor executor) throws IOException {
    List<DeferredFiles.Observation> observations;
    synchronized (this) {
      observations = deferred.getSettledFiles(clock.getMillis());
    }
    Futures.forEach(
        executor,
        Futures.partitionList(
            observations, store.getRoot().isLocal() ? LOCAL_LOOKUP_BATCH_SIZE : 1),
        batch -> {
          for (DeferredFiles.Observation observation : batch) {
            recheckFile(observation);
          }
        });
  }

  private void recheckFile(DeferredFiles.Observation observation) throws IOException {
    String key = observation.file().key();
    if (store.isOpenForWriting(key)) {
      return;
    }
    Optional<FileInfo> current = store.statFile(key).filter(filter::acceptsFile);
    if (current.isPresent()) {
      addFiles(List.of(current.get()), observation.discoveryMode(), Evidence.CURRENT);
    } else {
      synchronized (this) {
        deferred.removeKey(key);
      }
    }
  }

  /** The time until all deferred files have settled, if none changes again. */
  synchronized long getMillisToSettle() {
    return deferred.getMillisToSettle(clock.getMillis());
  }

  synchronized boolean hasDeferredFiles() {
    return deferred.getFileCount() > 0;
  }

  /** Returns whether another listing would now find files that could not be deferred. */
  synchronized boolean resetOverflow() {
    return deferred.resetOverflow();
  }

  /** Runs a write that registers files, while no other thread can register the same ones. */
  synchronized void registerAgain(List<FileInfo> files, Futures.IoConsumer<List<FileEntry>> write)
      throws IOException {
    long now = clock.getMillis();
    write.accept(
        files.stream()
            .filter(file -> !buffered.containsKey(file.key()))
            .map(file -> FileEntry.of(file, DiscoveryMode.RETRY, now, IngestionState.WAITING))
            .sorted(order.comparator())
            .toList());
  }

  /** Stores a value in the index, but not before the files added so far are durable. */
  synchronized void putCachedValueAfterFlush(String cacheKey, byte[] value) throws IOException {
    bufferedCacheValues.put(cacheKey, value);
    if (bufferedCacheValues.size() >= MAX_BUFFERED_FILES && !order.isStrict()) {
      flush();
    }
  }

  /** Returns false if a proposed file is deferred, or the ledger cannot be written. */
  synchronized boolean tryFlushAll() throws IOException {
    boolean canFlush = !hasDeferredFiles() && registry.isWritable();
    if (canFlush) {
      flush();
    }
    return canFlush;
  }

  /** On return, every new file that any thread has added is durable. */
  synchronized void flush() throws IOException {
    registry.checkWritable();
    if (!buffered.isEmpty()) {
      LedgerState state = registry.getState();
      if (state.lastSequenceNumber() == 0 && state.firstListedAt() != 0) {
        // The source was empty when it was checked at the start.
        TableDetector.checkNotTable(filter);
      }
      List<FileEntry> entries = new ArrayList<>(buffered.values());
      entries.sort(order.comparator());
      int recordSize = order.isStrict() ? MAX_BUFFERED_FILES : entries.size();
      for (List<FileEntry> recordEntries : Futures.partitionList(entries, recordSize)) {
        registry.registerFiles(recordEntries);
      }
      buffered.clear();
      counters.addValue(
          Counter.FOUND_BY_BACKFILL,
          entries.stream()
              .filter(entry -> entry.discoveryMode() == DiscoveryMode.BACKFILL)
              .count());
    }
    if (!bufferedCacheValues.isEmpty()) {
      registry.getIndex().putCachedValues(bufferedCacheValues);
      bufferedCacheValues.clear();
    }
    counters.setValue(Counter.DEFERRED, deferred.getFileCount());
  }
}
