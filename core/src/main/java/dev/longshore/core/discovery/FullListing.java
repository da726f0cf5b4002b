package dev.longshore.core.discovery;

import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.ledger.ListingState;
import dev.longshore.core.listing.ListingPlan;
import dev.longshore.core.listing.ParallelListing;
import java.io.IOException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Lists the whole source in the background, and records its completion in the ledger. */
final class FullListing {
  private record Run(ParallelListing listing, long startedAt, long requestedCount) {}

  private final ListingState listingState;
  private final ListingRunner runner;
  private final SplitPointSampler splitPoints;
  private final Clock clock;
  private @Nullable Run run;
  private OptionalLong lastCost = OptionalLong.empty();
  private long lastDirectoryCount;
  private long countedRequests;

  FullListing(
      ListingState listingState, ListingRunner runner, SplitPointSampler splitPoints, Clock clock) {
    this.listingState = listingState;
    this.runner = runner;
    this.splitPoints = splitPoints;
    this.clock = clock;
  }

  /** Whether one has been requested, or none has started within the interval. */
  boolean isDue(long intervalMillis) {
    return listingState.isFullListingRequested()
        || clock.getMillis() - listingState.getState().lastListedAt() >= intervalMillis;
  }

  boolean isRunning() {
    return run != null;
  }

  /** The {@link ParallelListing#getCost} of this run's latest full listing. */
  OptionalLong getLastCost() {
    return lastCost;
  }

  /** The {@link ParallelListing#getDirectoryCount} of this run's latest full listing, or 0. */
  long getLastDirectoryCount() {
    return lastDirectoryCount;
  }

  void startListing(DiscoveryMode discoveryMode) throws IOException {
    long startedAt = clock.getMillis();
    long requestedCount = listingState.getRequestedCount();
    ListingPlan plan = ListingPlan.ofAllKeys(splitPoints.getSplitPoints());
    run = new Run(runner.startListing(plan, discoveryMode), startedAt, requestedCount);
    countedRequests = 0;
  }

  /** Waits up to the timeout for a running listing to end, and throws if it has failed. */
  void awaitCompletion(long timeoutMillis) throws IOException {
    Run current = run;
    if (current == null) {
      return;
    }
    boolean isComplete = Futures.awaitCompletion(current.listing().getCompletion(), timeoutMillis);
    long requestCount = current.listing().getRequestCount();
    runner.countRequests(requestCount - countedRequests);
    countedRequests = requestCount;
    if (isComplete) {
      runner.flushFiles();
      run = null;
      lastCost = OptionalLong.of(current.listing().getCost());
      lastDirectoryCount = current.listing().getDirectoryCount();
      listingState.completeFullListing(
          current.startedAt(), current.requestedCount(), clock.getMillis());
    }
  }

  void cancelListing() {
    if (run != null) {
      run.listing().getCompletion().cancel(false);
    }
  }
}
