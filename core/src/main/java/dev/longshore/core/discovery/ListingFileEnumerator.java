package dev.longshore.core.discovery;

import dev.longshore.core.Clock;
import dev.longshore.core.change.ChangeScanner;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.ledger.ListingState;
import dev.longshore.core.listing.ListingPlan;
import dev.longshore.core.options.SourceOptions.IncrementalListing;
import dev.longshore.core.store.ObjectStore;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * Finds files by listing: all of a small source, and the active ranges of a large one, with an
 * incremental backfill of the rest.
 */
final class ListingFileEnumerator implements FileEnumerator {
  static final int SMALL_SOURCE_PAGES = 10;
  static final int BACKFILL_PAGES_PER_MINUTE = 10;

  /** Listing a local disk is free, so its late files need not wait as long. */
  private static final int LOCAL_BACKFILL_PAGES_PER_MINUTE = 200;

  private final FileFilter filter;
  private final ListingState listingState;
  private final ListingRunner runner;
  private final FullListing fullListing;
  private final SplitPointSampler splitPoints;
  private final IncrementalListing mode;
  private final int pageSize;
  private final boolean supportsRangeListing;
  private final ActiveKeyRanges activeRanges;
  private final IncrementalBackfill backfill;
  private final SinkLogEnumerator sinkLog;
  private boolean isCompletePollRequested;

  ListingFileEnumerator(
      FileFilter filter,
      IncrementalListing mode,
      long backfillMillis,
      ListingState listingState,
      ListingRunner runner,
      FullListing fullListing,
      SplitPointSampler splitPoints,
      Clock clock)
      throws IOException {
    this.filter = filter;
    this.mode = mode;
    this.listingState = listingState;
    this.runner = runner;
    this.fullListing = fullListing;
    this.splitPoints = splitPoints;
    pageSize = filter.getStore() instanceof ObjectStore objects ? objects.getPageSize() : 1000;
    supportsRangeListing =
        !(filter.getStore() instanceof ObjectStore objects) || objects.supportsRangeListing();
    activeRanges = new ActiveKeyRanges(filter, listingState, clock);
    int pagesPerMinute =
        filter.getBase().isLocal() ? LOCAL_BACKFILL_PAGES_PER_MINUTE : BACKFILL_PAGES_PER_MINUTE;
    backfill =
        new IncrementalBackfill(
            filter.getBase().key(),
            listingState,
            clock,
            backfillMillis,
            pageSize,
            mode == IncrementalListing.AUTO ? pagesPerMinute : 0);
    sinkLog = new SinkLogEnumerator(filter, listingState, runner, clock);

    // The incremental backfill cannot make up for the time before this start.
    boolean checksChanges =
        runner.detectsChanges()
            && listingState.getState().getEntryCount() <= ChangeScanner.MAX_FILES_CHECKED_AT_START;
    if (checksChanges || fullListing.isDue(backfillMillis)) {
      listingState.requestFullListingInThisRun();
    }
  }

  @Override
  public void startPolling(boolean mayWait) throws IOException {
    // A full listing of a long history uses all the CPU, so new files do not wait for it.
    boolean triesActiveRanges =
        mode == IncrementalListing.AUTO
            && canListConcurrently()
            && listingState.getState().lastSequenceNumber() > (long) SMALL_SOURCE_PAGES * pageSize;
    if (!sinkLog.tryReadLog() && !(triesActiveRanges && findsFilesInActiveRanges())) {
      listSource();
    }
  }

  private boolean findsFilesInActiveRanges() throws IOException {
    long previous = listingState.getState().lastSequenceNumber();
    listActiveRanges();
    runner.flushFiles();
    return listingState.getState().lastSequenceNumber() > previous;
  }

  @Override
  public void pollFiles(boolean mayWait) throws IOException {
    if (!sinkLog.tryReadLog()) {
      listSource();
    }
  }

  @Override
  public void requestCompletePoll() {
    // Only a directory listing narrows its active ranges, and an object store bills each page.
    isCompletePollRequested = !(filter.getStore() instanceof ObjectStore);
  }

  private void listSource() throws IOException {
    // A listing that ended since the last poll must not replace this poll's.
    fullListing.awaitCompletion(0);
    if (!fullListing.isRunning() && needsFullListing()) {
      boolean isBackfill =
          mode == IncrementalListing.TRUE && listingState.getState().firstListedAt() != 0;
      fullListing.startListing(isBackfill ? DiscoveryMode.BACKFILL : DiscoveryMode.LISTING);
      isCompletePollRequested = false;
      backfill.restartRound();
    } else if (!fullListing.isRunning() || canListConcurrently()) {
      // First, so that a file in both an active and a backfilled range does not count as late.
      listActiveRanges();
      if (!fullListing.isRunning()) {
        listBackfillSegment();
      }
    }
  }

  @Override
  public void awaitPoll(long timeoutMillis) throws IOException {
    if (!canListConcurrently()) {
      fullListing.awaitCompletion(timeoutMillis);
    }
  }

  @Override
  public void startDrain() throws IOException {
    pollFiles(true);
  }

  @Override
  public void continueRound() throws IOException {
    if (canListConcurrently()) {
      listActiveRanges();
    }
  }

  @Override
  public boolean isDrained() {
    return !fullListing.isRunning();
  }

  @Override
  public long getIdleIntervalMillis() {
    return filter.getBase().isLocal() ? 100 : 1000;
  }

  /** A long full listing should not delay new files, once the ledger shows where they arrive. */
  private boolean canListConcurrently() {
    return isIncremental() && !isSmallSource() && listingState.getState().firstListedAt() != 0;
  }

  private boolean isIncremental() {
    return mode != IncrementalListing.FALSE && supportsRangeListing;
  }

  private boolean needsFullListing() {
    return !isIncremental()
        || isCompletePollRequested
        || listingState.isFullListingRequested()
        || (mode == IncrementalListing.AUTO
            && (fullListing.getLastCost().isEmpty() || isSmallSource()));
  }

  private boolean isSmallSource() {
    return fullListing.getLastCost().orElse(Long.MAX_VALUE) <= (long) SMALL_SOURCE_PAGES * pageSize;
  }

  private void listActiveRanges() throws IOException {
    runner.runListing(
        activeRanges.planListing(splitPoints.getSplitPoints(), fullListing.getLastDirectoryCount()),
        DiscoveryMode.LISTING);
  }

  private void listBackfillSegment() throws IOException {
    IncrementalBackfill.Segment segment =
        backfill.planNextSegment(fullListing.getLastCost().orElse(0)).orElse(null);
    if (segment == null) {
      return;
    }
    // Each split point costs a request, so a short segment is listed as one range.
    boolean isLong = segment.pageCount() > 2 * BACKFILL_PAGES_PER_MINUTE;
    runner.runListing(
        new ListingPlan(
            List.of(segment.range()), Set.of(), isLong ? splitPoints.getSplitPoints() : List.of()),
        DiscoveryMode.BACKFILL);
    runner.flushFiles();
    segment.completedRoundStartedAt().ifPresent(listingState::setLastListedAt);
  }
}
