package dev.longshore.core.stream;

import dev.longshore.core.Clock;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.batch.Failure;
import dev.longshore.core.change.ChangePolicy;
import dev.longshore.core.discovery.Discovery;
import dev.longshore.core.feed.FeedDirectory;
import dev.longshore.core.feed.FeedMonitor;
import dev.longshore.core.feed.FeedWriter;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.Ledger;
import dev.longshore.core.listing.ParallelListing;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.options.CleanOptions;
import dev.longshore.core.options.FeedOptions;
import dev.longshore.core.options.Option;
import dev.longshore.core.options.OptionCatalog;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/**
 * One run of a shared feed: discovery and a ledger as in a stream, with publication in place of
 * batches. Its directory has a checkpoint's layout, so {@code status} reads it. Not thread-safe.
 */
public final class FeedService implements Closeable {
  /** Each stream decides these for itself. In a feed they would withhold files from all. */
  private static final List<Option<?>> STREAM_OPTIONS =
      List.of(
          SourceOptions.ALLOW_OVERWRITES,
          SourceOptions.BACKLOG_ORDER,
          SourceOptions.EXCLUDED_DIRECTORY,
          SourceOptions.INCLUDE_EXISTING_FILES,
          SourceOptions.MAX_FILE_AGE,
          SourceOptions.MODIFIED_AFTER,
          SourceOptions.MODIFIED_BEFORE,
          SourceOptions.PATH_GLOB_FILTER,
          CleanOptions.CLEAN_SOURCE,
          FeedOptions.USE_MANAGED_FILE_EVENTS);

  private static final long EXPIRY_INTERVAL_MILLIS = Duration.ofDays(1).toMillis();
  private static final long REQUEST_POLL_INTERVAL_MILLIS = Duration.ofSeconds(10).toMillis();
  private static final int EXPIRY_BATCH_SIZE = 65_536;

  private final Closer closer = new Closer();
  private final Counters counters = new Counters();
  private final Clock clock;
  private final FeedDirectory directory;
  private final Location ledgerDirectory;
  private final Ledger ledger;
  private final FeedWriter writer;
  private final Discovery discovery;
  private final StatusReporter statusReporter;
  private final SourceExistenceCheck existenceCheck;
  private final Backlog emptyBacklog;
  private long requestsPolledAt;
  private boolean hasCompletedRound;

  /**
   * Opens or creates the feed as its only writer, fencing any earlier one.
   *
   * @param config its {@code sourceDirectory} is the result of {@link #getLedgerDirectory}
   */
  public FeedService(StreamConfig config) throws IOException {
    try {
      clock = config.clock();
      ledgerDirectory = config.sourceDirectory();
      FileStore store = config.stores().openStore(ledgerDirectory);
      directory = new FeedDirectory(store, ledgerDirectory.getParent().getParent());
      validateOptions(config.options());
      FileFilter filter = createFilter(config, directory);
      int threadCount =
          ParallelListing.getThreadCount(filter.getStore()) + IngestStream.QUEUE_THREADS;
      Executor io = closer.createExecutor(config.executorFactory(), "feed", threadCount);
      ledger =
          closer.addResource(
              Ledger.open(
                  new Ledger.Config(
                      store,
                      ledgerDirectory,
                      filter.getBase().getFileSystemUri(),
                      () -> 0,
                      config.indexRoot(),
                      io)));
      ledger.getFeedState().markAsFeed();
      String hiddenNameRegex = FeedMonitor.getHiddenNameRegex(config.options());
      writer = new FeedWriter(directory, ledger, filter.getBase(), hiddenNameRegex, clock);
      if (writer.hadLinks()) {
        ledger.getListingState().requestFullListing();
      }
      counters.setValue(Counters.Counter.PUBLISHED, writer.getPublishedSequenceNumber());
      statusReporter = new StatusReporter(config, filter.getLoadPath(), ledger, store, counters);
      closer.addResource(() -> statusReporter.writeStatus(false));
      existenceCheck = new SourceExistenceCheck(filter, ledger.getIndex(), clock);
      emptyBacklog = new Backlog(ledger.getBatchLog());
      discovery =
          closer.addResource(
              new Discovery(
                  filter,
                  config.options().with(SourceOptions.ALLOW_OVERWRITES.getKey(), "true"),
                  ChangePolicy.IGNORE,
                  ledger,
                  config.stores(),
                  ledgerDirectory,
                  clock,
                  io,
                  counters));
      // Before the first listing, so that streams can join during it.
      publishEntries();
    } catch (IOException | RuntimeException e) {
      try (closer) {
        throw e;
      }
    }
  }

  public static Location getLedgerDirectory(Location feed) {
    return feed.resolve("sources/0/");
  }

  private static void validateOptions(Options options) {
    OptionCatalog.validateOptions(options);
    for (Option<?> option : STREAM_OPTIONS) {
      if (options.isSet(option)) {
        throw new CloudFilesException(
            ErrorCode.CF_INVALID_OPTION_VALUE,
            "A feed publishes all files of its source, so it does not take %s. Set that on each stream."
                .formatted(option));
      }
    }
  }

  private static FileFilter createFilter(StreamConfig config, FeedDirectory feed)
      throws IOException {
    Location location = feed.location();
    Location source = config.stores().resolveLocation(config.loadPath());
    FileFilter filter =
        new FileFilter(
            config.stores().openStore(source),
            source,
            config.options(),
            config.zone(),
            List.of(location));
    if (!filter.isDirectory()) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_PATH,
          "The source of a feed must be a directory, and %s is a file or a glob. Use %s; each stream applies its own glob."
              .formatted(source, filter.getBase()));
    } else if (location.contains(source)) {
      throw createLocationError(location, "contains the source");
    } else if (feed.store().statFile(location.resolve("metadata").key()).isPresent()
        || !feed.store().listChildren(location.resolve("offsets/").key()).files().isEmpty()) {
      throw createLocationError(location, "is a stream's checkpoint");
    }
    return filter.toFeedFilter();
  }

  private static CloudFilesException createLocationError(Location feed, String problem) {
    return new CloudFilesException(
        ErrorCode.CF_INVALID_PATH,
        "Cannot write a feed to %s, which %s. Use a directory of its own."
            .formatted(feed, problem));
  }

  /** Finds and publishes the files that are available now. It may block for a few seconds. */
  public void runRound() throws IOException {
    try {
      processRequests();
      expireEntries();
      writer.completeRound(discovery.getScheduler().runRound(this::publishEntries));
      hasCompletedRound = true;
      statusReporter.setSourceMissing(existenceCheck.isSourceMissing());
      statusReporter.clearError();
      publishEntries();
    } catch (IOException | RuntimeException e) {
      if (!Thread.currentThread().isInterrupted()) {
        statusReporter.recordError(
            e instanceof IOException storeError
                ? Failure.ofStoreError(storeError)
                : Failure.of(e, ""));
      }
      throw e;
    }
  }

  private void publishEntries() throws IOException {
    writer.publishEntries(discovery.hasSeenLinks() || (writer.hadLinks() && !hasCompletedRound));
    counters.setValue(Counters.Counter.PUBLISHED, writer.getPublishedSequenceNumber());
    statusReporter.recordPoll(emptyBacklog);
  }

  /** A feed has no batches, so only a backfill applies to it. */
  private void processRequests() throws IOException {
    if (clock.getMillis() - requestsPolledAt < REQUEST_POLL_INTERVAL_MILLIS) {
      return;
    }
    requestsPolledAt = clock.getMillis();
    for (long number = ledger.getState().lastRequestNumber() + 1;
        AdminRequest.read(directory.store(), ledgerDirectory, number).isPresent();
        number++) {
      discovery.requestBackfill();
      ledger.getRequestLog().completeRequest(number, List.of(), List.of());
    }
  }

  /**
   * Forgets old entries, about once a day. The listing that follows registers the files that still
   * exist, so the ledger does not grow with history, and each stream is offered each file again.
   */
  private void expireEntries() throws IOException {
    long cutoff = clock.getMillis() - FeedDirectory.RETENTION.toMillis();
    long expired = ledger.getState().expiredSequenceNumber();
    long published = writer.getPublishedSequenceNumber();
    if (expired >= published
        || ledger
            .getIndex()
            .findEntry(expired + 1)
            .filter(oldest -> oldest.discoveredAt() < cutoff - EXPIRY_INTERVAL_MILLIS)
            .isEmpty()) {
      return;
    }
    ledger.getListingState().requestFullListing();
    for (long count = EXPIRY_BATCH_SIZE; count == EXPIRY_BATCH_SIZE; expired += count) {
      List<FileEntry> entries =
          ledger.getIndex().getEntries(expired, Math.min(published, expired + EXPIRY_BATCH_SIZE));
      count = entries.stream().takeWhile(entry -> entry.discoveredAt() < cutoff).count();
      ledger.getCleanupLog().expireEntries(expired + count, Collections.emptyNavigableSet(), 0);
    }
  }

  public Map<String, Long> getMetrics() {
    return statusReporter.getMetrics();
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }
}
