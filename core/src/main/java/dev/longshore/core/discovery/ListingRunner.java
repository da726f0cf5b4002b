package dev.longshore.core.discovery;

import dev.longshore.core.Futures;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.ledger.LedgerIndex;
import dev.longshore.core.listing.FileSinkLog;
import dev.longshore.core.listing.LinkRegistry;
import dev.longshore.core.listing.ListingConsumer;
import dev.longshore.core.listing.ListingPlan;
import dev.longshore.core.listing.ParallelListing;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.metrics.Counters.Counter;
import dev.longshore.core.store.FileInfo;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/** Runs listings of the source, and passes what they find to the {@link FileDeduplicator}. */
final class ListingRunner {
  private final FileFilter filter;
  private final LedgerIndex index;
  private final FileDeduplicator deduplicator;
  private final DirectoryCache cache;
  private final LinkRegistry links;
  private final boolean detectsChanges;
  private final Executor executor;
  private final Counters counters;
  private volatile boolean hasSeenLinks;

  /**
   * Creates a runner.
   *
   * @param detectsChanges whether listings must also propose the versions of known files
   */
  ListingRunner(
      FileFilter filter,
      LedgerIndex index,
      FileDeduplicator deduplicator,
      DirectoryCache cache,
      LinkRegistry links,
      boolean detectsChanges,
      Executor executor,
      Counters counters) {
    this.filter = filter;
    this.index = index;
    this.deduplicator = deduplicator;
    this.cache = cache;
    this.links = links;
    this.detectsChanges = detectsChanges;
    this.executor = executor;
    this.counters = counters;
  }

  boolean hasSeenLinks() {
    return hasSeenLinks;
  }

  boolean detectsChanges() {
    return detectsChanges;
  }

  /** With a strict order, returns only when the listing has ended and its files are buffered. */
  ParallelListing startListing(ListingPlan plan, DiscoveryMode discoveryMode) throws IOException {
    ParallelListing listing =
        ParallelListing.startListing(
            filter, plan, new DeduplicatingConsumer(discoveryMode), executor);
    if (deduplicator.isOrderStrict()) {
      awaitListing(listing);
      deduplicator.awaitDeferredFiles(executor);
    }
    return listing;
  }

  /** Lists and waits. New files are durable after the next {@link #flushFiles}. */
  void runListing(ListingPlan plan, DiscoveryMode discoveryMode) throws IOException {
    ParallelListing listing = startListing(plan, discoveryMode);
    awaitListing(listing);
    countRequests(listing.getRequestCount());
  }

  private static void awaitListing(ParallelListing listing) throws IOException {
    try {
      Futures.awaitResult(listing.getCompletion());
    } finally {
      listing.getCompletion().cancel(false);
    }
  }

  void readSinkLog(FileSinkLog sinkLog) throws IOException {
    sinkLog.readNewBatches(new DeduplicatingConsumer(DiscoveryMode.LISTING));
    countRequests(1);
  }

  void flushFiles() throws IOException {
    deduplicator.flush();
  }

  void countRequests(long requestCount) {
    counters.addValue(Counter.LIST_CALLS, requestCount);
  }

  private final class DeduplicatingConsumer implements ListingConsumer {
    private final DiscoveryMode discoveryMode;

    DeduplicatingConsumer(DiscoveryMode discoveryMode) {
      this.discoveryMode = discoveryMode;
    }

    @Override
    public Result acceptFiles(List<FileInfo> files) throws IOException {
      return deduplicator.addFiles(files, discoveryMode, FileDeduplicator.Evidence.LISTED);
    }

    @Override
    public boolean shouldSkipKey(String key) throws IOException {
      return !detectsChanges && deduplicator.isPathOccupied(key);
    }

    @Override
    public boolean hasKnownFilesUnder(String directory) throws IOException {
      return index
          .findKeyAtDistance(directory, 1)
          .filter(key -> key.startsWith(directory))
          .isPresent();
    }

    @Override
    public LinkRegistry getLinkRegistry() {
      hasSeenLinks = true;
      return links;
    }

    @Override
    public boolean isCacheEnabled() {
      return cache.isEnabled();
    }

    @Override
    public Optional<DirectoryCacheEntry> findCacheEntry(String directory) throws IOException {
      return cache.findEntry(directory);
    }

    @Override
    public void putCacheEntry(String directory, DirectoryCacheEntry entry) throws IOException {
      cache.putEntry(directory, entry);
    }
  }
}
