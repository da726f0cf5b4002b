package dev.longshore.core.discovery;

import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.change.ChangePolicy;
import dev.longshore.core.change.ChangeScanner;
import dev.longshore.core.change.ChangeVerifier;
import dev.longshore.core.feed.FeedDirectory;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.filter.TableDetector;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.Ledger;
import dev.longshore.core.ledger.ListingState;
import dev.longshore.core.ledger.QueueState;
import dev.longshore.core.listing.FileSinkLog;
import dev.longshore.core.listing.LinkRegistry;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.FeedOptions;
import dev.longshore.core.options.Interval;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.options.SourceOptions.IncrementalListing;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Assembles the discovery of one stream as its options specify, and applies operators' requests.
 */
public final class Discovery implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);

  private final ListingState listingState;
  private final FileDeduplicator deduplicator;
  private final DirectoryCache directoryCache;
  private final ChangeVerifier verifier;
  private final ListingRunner runner;
  private final DiscoveryScheduler scheduler;

  /**
   * Connects to the queue, if the options ask for one.
   *
   * @param executor runs finite I/O tasks, none of which waits for another
   */
  public Discovery(
      FileFilter filter,
      Options options,
      ChangePolicy changePolicy,
      Ledger ledger,
      FileStoreFactory stores,
      Location sourceDirectory,
      Clock clock,
      Executor executor,
      Counters counters)
      throws IOException {
    listingState = ledger.getListingState();
    QueueState queueState = ledger.getQueueState();
    if (options.get(SourceOptions.LIST_ON_START)) {
      listingState.requestFullListing();
    }
    if (listingState.getFilterFingerprint() != filter.getFingerprint()) {
      TableDetector.checkNotTable(filter);
      listingState.changeFilterFingerprint(filter.getFingerprint());
    }

    verifier =
        new ChangeVerifier(
            filter, options, changePolicy, ledger.getChangeLog(), listingState, clock, executor);
    FileClassifier classifier =
        new FileClassifier(filter, options, listingState, verifier, counters);
    deduplicator =
        new FileDeduplicator(
            filter, options, ledger.getFileRegistry(), listingState, classifier, clock, counters);
    directoryCache = new DirectoryCache(filter, options, ledger.getIndex(), deduplicator);
    boolean listsChanges = verifier.isEnabled() && ChangeScanner.isListingSufficient(filter);
    LinkRegistry links =
        new LinkRegistry(
            stores.openStore(sourceDirectory), sourceDirectory, deduplicator::findLatestVersion);
    runner =
        new ListingRunner(
            filter,
            ledger.getIndex(),
            deduplicator,
            directoryCache,
            links,
            listsChanges,
            executor,
            counters);
    SplitPointSampler splitPoints = new SplitPointSampler(filter.getStore(), listingState);
    FullListing fullListing = new FullListing(listingState, runner, splitPoints, clock);

    FeedDirectory feed = findFeed(filter, options, stores).orElse(null);
    Provisioner provisioner =
        feed != null ? null : findProvisioner(filter, options, queueState, stores).orElse(null);
    IncrementalListing mode = options.get(SourceOptions.USE_INCREMENTAL_LISTING);
    Duration defaultInterval =
        provisioner == null && mode == IncrementalListing.AUTO
            ? Duration.ofHours(1)
            : Duration.ofDays(1);
    long backfillMillis =
        options
            .find(SourceOptions.BACKFILL_INTERVAL)
            .map(Interval::toApproximateMillis)
            .orElse(defaultInterval.toMillis());
    ChangeScanner scanner =
        new ChangeScanner(filter, backfillMillis, ledger.getChangeLog(), verifier, clock, executor);

    FileEnumerator enumerator;
    if (provisioner == null) {
      if (queueState.getFingerprint() != 0) {
        listingState.requestFullListing();
        queueState.clearQueue();
      }
      Futures.IoSupplier<FileEnumerator> listing =
          () ->
              new ListingFileEnumerator(
                  filter,
                  mode,
                  backfillMillis,
                  listingState,
                  runner,
                  fullListing,
                  splitPoints,
                  clock);
      enumerator =
          feed == null
              ? listing.get()
              : new FeedFileEnumerator(
                  new FeedReader(feed, filter, deduplicator, clock, executor),
                  options,
                  ledger,
                  fullListing,
                  verifier,
                  listing,
                  counters);
    } else {
      Location recordDirectory =
          options
              .find(SchemaOptions.SCHEMA_LOCATION)
              .map(stores::resolveLocation)
              .orElse(sourceDirectory.getParent().getParent().toDirectory());
      NotificationQueueManager queueManager =
          new NotificationQueueManager(
              filter.getBase(),
              provisioner,
              queueState,
              listingState,
              stores,
              recordDirectory,
              clock);
      try {
        EventRouter router = new EventRouter(filter, options, deduplicator, stores, counters);
        QueueReader.Factory readers =
            queue ->
                new QueueReader(
                    queue,
                    queueManager.isManaged(),
                    options,
                    router,
                    deduplicator,
                    executor,
                    counters);
        enumerator =
            new NotificationFileEnumerator(
                backfillMillis,
                queueState,
                listingState,
                fullListing,
                queueManager,
                readers,
                clock,
                counters);
      } catch (IOException | RuntimeException e) {
        queueManager.closeProvisioner();
        throw e;
      }
    }
    scheduler =
        new DiscoveryScheduler(
            enumerator, fullListing, deduplicator, scanner, verifier, clock, executor);
  }

  private static Optional<FeedDirectory> findFeed(
      FileFilter filter, Options options, FileStoreFactory stores) throws IOException {
    String mode = options.get(FeedOptions.USE_MANAGED_FILE_EVENTS);
    Optional<String> path = options.find(FeedOptions.FILE_EVENTS_LOCATION);
    if (mode.equals("true") && path.isEmpty()) {
      LOG.warn(
          "Managed file events are not used for {}. Run `longshore feed`, and set {}.",
          filter.getBase(),
          FeedOptions.FILE_EVENTS_LOCATION);
    }
    if (mode.equals("false") || path.isEmpty()) {
      return Optional.empty();
    }
    Location location = stores.resolveLocation(path.get()).toDirectory();
    return Optional.of(new FeedDirectory(stores.openStore(location), location));
  }

  private static Optional<Provisioner> findProvisioner(
      FileFilter filter, Options options, QueueState queueState, FileStoreFactory stores)
      throws IOException {
    Location base = filter.getBase();

    if (!options.get(NotificationOptions.USE_NOTIFICATIONS)) {
      return Optional.empty();
    }
    // A stream that has had a queue is not a sink's output, so its restart needs no list request.
    boolean isSinkOutput = queueState.getFingerprint() == 0 && FileSinkLog.of(filter).isPresent();
    Optional<Provisioner> provisioner =
        isSinkOutput ? Optional.empty() : stores.findProvisioner(base);
    if (provisioner.isEmpty()) {
      LOG.warn("There are no notifications for {}, so it is listed instead.", base);
    }
    return provisioner;
  }

  public List<String> getChangedKeys() {
    return verifier.getReportedKeys();
  }

  /** Returns whether a listing of this run has met a symbolic link. */
  public boolean hasSeenLinks() {
    return runner.hasSeenLinks();
  }

  public DiscoveryScheduler getScheduler() {
    return scheduler;
  }

  /** Makes the next poll list every directory, whatever is cached about it. */
  public void requestBackfill() throws IOException {
    directoryCache.invalidateAll();
    listingState.requestFullListing();
  }

  /** Passes new entries for these known files to {@code write}, which must register them. */
  public void registerAgain(List<FileInfo> files, Futures.IoConsumer<List<FileEntry>> write)
      throws IOException {
    deduplicator.registerAgain(files, write);
  }

  @Override
  public void close() throws IOException {
    scheduler.close();
  }
}
