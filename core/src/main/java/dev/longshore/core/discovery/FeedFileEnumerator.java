package dev.longshore.core.discovery;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.change.ChangeVerifier;
import dev.longshore.core.feed.FeedHead;
import dev.longshore.core.feed.FeedMonitor;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.FeedPosition;
import dev.longshore.core.ledger.FeedState;
import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.ledger.Ledger;
import dev.longshore.core.ledger.ListingState;
import dev.longshore.core.listing.FileSinkLog;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.options.Interval;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds files through a shared feed, and by listing while the feed cannot be relied on.
 *
 * <p>Every file that the feed published up to the stream's position has been proposed, or is
 * covered by a requested full listing. So a stream joins a feed by taking the head's position and
 * then listing once. It does the same whenever the feed's history does not continue its position.
 */
final class FeedFileEnumerator implements FileEnumerator {
  private static final Logger LOG = LoggerFactory.getLogger(FeedFileEnumerator.class);

  /** See {@link FeedHead#roundCount}. */
  private static final int ROUNDS_TO_DRAIN = 2;

  private final FeedReader reader;
  private final FeedMonitor monitor;
  private final FileFilter filter;
  private final FeedState feedState;
  private final ListingState listingState;
  private final FullListing fullListing;
  private final ChangeVerifier verifier;
  private final Futures.IoSupplier<FileEnumerator> fallbackFactory;
  private final Clock clock;
  private final Counters counters;
  private final long backfillMillis;
  private final long optionsFingerprint;

  private @Nullable FeedPosition position;
  private @Nullable FileEnumerator fallback;
  private boolean isSinkOutput;
  private long refreshedAt;
  private long drainDeadline;

  /** The {@link FeedHead#roundCount} that completes the drain, or 0 if the drain is by listing. */
  private long requiredRoundCount;

  FeedFileEnumerator(
      FeedReader reader,
      Options options,
      Ledger ledger,
      FullListing fullListing,
      ChangeVerifier verifier,
      Futures.IoSupplier<FileEnumerator> fallbackFactory,
      Counters counters)
      throws IOException {
    this.reader = reader;
    this.fullListing = fullListing;
    this.verifier = verifier;
    this.fallbackFactory = fallbackFactory;
    this.counters = counters;
    filter = reader.filter();
    clock = reader.clock();
    monitor = new FeedMonitor(reader.directory(), filter, options, clock);
    feedState = ledger.getFeedState();
    listingState = ledger.getListingState();
    backfillMillis =
        options
            .find(SourceOptions.BACKFILL_INTERVAL)
            .map(Interval::toApproximateMillis)
            .orElse(Long.MAX_VALUE);
    // Under other values of these, a file that was ignored may have to be read or reported.
    optionsFingerprint =
        Arrays.asList(
                filter.getFingerprint(),
                verifier.isEnabled(),
                options.get(SourceOptions.ALLOW_OVERWRITES),
                options.find(SourceOptions.MAX_FILE_AGE).map(Interval::toApproximateMillis))
            .toString()
            .hashCode();
    position = feedState.findPosition(optionsFingerprint).orElse(null);
    isSinkOutput = position == null && FileSinkLog.of(filter).isPresent();
  }

  @Override
  public void pollFiles(boolean mayWait) throws IOException {
    savePosition(() -> !verifier.hasCandidates() && reader.deduplicator().tryFlushAll());
    followFeed();
    if (fallback != null) {
      fallback.pollFiles(mayWait);
    }
  }

  /** Reads the feed's new segments and starts a listing if one is due; or sets the fallback. */
  private void followFeed() throws IOException {
    refreshedAt = clock.getMillis();
    monitor.refreshHead();
    FeedHead head = isSinkOutput ? null : monitor.findHead().orElse(null);
    if (head != null && position == null) {
      joinFeed(head);
    }
    Optional<String> problem =
        isSinkOutput ? Optional.of("the source is a file sink's output") : monitor.findProblem();
    counters.setValue(Counters.Counter.FOLLOWING_FEED, problem.isEmpty() ? 1 : 0);
    if (problem.isPresent()) {
      startFallback(problem.get());
    } else if (head != null && position != null) {
      if (fallback != null) {
        LOG.info("{} follows the feed {} again.", filter.getLoadPath(), getFeedLocation());
        fallback = null;
      }
      readFeed(position, head);
    }
  }

  private void readFeed(FeedPosition start, FeedHead head) throws IOException {
    fullListing.awaitCompletion(0);
    if (fullListing.isRunning()) {
      return;
    }
    // Not before the first listing: it decides which files are pre-existing.
    if (!listingState.isFullListingRequested()) {
      if (reader.readSegments(start, head.position(), this::checkNotSinkOutput)) {
        position = head.position();
      } else if (isSinkOutput) {
        followFeed();
        return;
      } else {
        LOG.warn(
            "The feed {} was replaced, or no longer has the position of {}, which is listed once.",
            getFeedLocation(),
            filter.getLoadPath());
        joinFeed(head);
      }
    }
    if (fullListing.isDue(backfillMillis)) {
      boolean isFirst = listingState.getState().firstListedAt() == 0;
      fullListing.startListing(isFirst ? DiscoveryMode.LISTING : DiscoveryMode.BACKFILL);
      requiredRoundCount = 0;
    }
  }

  /** A sink that starts after this stream creates its log before its first file. */
  private boolean checkNotSinkOutput() throws IOException {
    if (listingState.getState().lastSequenceNumber() == 0 && FileSinkLog.of(filter).isPresent()) {
      isSinkOutput = true;
      position = null;
      feedState.setPosition(new FeedPosition(0, 0), 0);
    }
    return !isSinkOutput;
  }

  private void joinFeed(FeedHead head) throws IOException {
    listingState.requestFullListing();
    position = head.position();
  }

  private void startFallback(String problem) throws IOException {
    if (fallback == null) {
      LOG.warn(
          "{} is listed instead of following the feed {}: {}.",
          filter.getLoadPath(),
          getFeedLocation(),
          problem);
      // The feed may have missed a file at any key since it was last current.
      listingState.requestFullListingInThisRun();
      fallback = fallbackFactory.get();
    }
  }

  private String getFeedLocation() {
    return reader.directory().location().toString();
  }

  /** A restart proposes the files after the saved position again, and no earlier ones. */
  private void savePosition(Futures.IoSupplier<Boolean> flushAll) throws IOException {
    if (position != null && flushAll.get()) {
      feedState.setPosition(position, optionsFingerprint);
    }
  }

  @Override
  public void awaitPoll(long timeoutMillis) throws IOException {
    if (fallback != null) {
      fallback.awaitPoll(timeoutMillis);
    }
  }

  @Override
  public void startDrain() throws IOException {
    drainDeadline = clock.getMillis() + FeedMonitor.HEARTBEAT_TIMEOUT.toMillis();
    followFeed();
    if (fallback != null) {
      drainByListing();
    } else if (!fullListing.isRunning()) {
      requiredRoundCount = monitor.findHead().orElseThrow().roundCount() + ROUNDS_TO_DRAIN;
    }
  }

  @Override
  public void continueDrain() throws IOException {
    if (requiredRoundCount == 0) {
      return;
    }
    clock.sleep(
        Math.min(
            getIdleIntervalMillis(), refreshedAt + getIdleIntervalMillis() - clock.getMillis()));
    followFeed();
    if (fallback == null && monitor.findHead().orElseThrow().roundCount() >= requiredRoundCount) {
      requiredRoundCount = 0;
    } else if (fallback != null || clock.getMillis() > drainDeadline) {
      startFallback("it has not confirmed that it is up to date");
      drainByListing();
    }
  }

  private void drainByListing() throws IOException {
    requiredRoundCount = 0;
    requireNonNull(fallback).startDrain();
  }

  @Override
  public boolean isDrained() {
    return requiredRoundCount == 0 && !fullListing.isRunning();
  }

  @Override
  public long getIdleIntervalMillis() {
    if (fallback != null) {
      return fallback.getIdleIntervalMillis();
    }
    return reader.directory().location().isLocal() ? 100 : 300;
  }

  @Override
  public void stopEnumerating(Futures.IoSupplier<Boolean> flushAll) throws IOException {
    savePosition(flushAll);
  }
}
