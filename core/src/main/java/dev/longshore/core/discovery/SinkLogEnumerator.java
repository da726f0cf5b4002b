package dev.longshore.core.discovery;

import dev.longshore.core.Clock;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.ListingState;
import dev.longshore.core.listing.FileSinkLog;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds the files of a source that is a Spark file sink's output, from that sink's log. */
final class SinkLogEnumerator {
  private final FileFilter filter;
  private final ListingState listingState;
  private final ListingRunner runner;
  private final Clock clock;
  private @Nullable FileSinkLog sinkLog;
  private boolean mayHaveSinkLog = true;

  SinkLogEnumerator(
      FileFilter filter, ListingState listingState, ListingRunner runner, Clock clock) {
    this.filter = filter;
    this.listingState = listingState;
    this.runner = runner;
    this.clock = clock;
  }

  /** Returns false if the source has no such log, and must be listed. */
  boolean tryReadLog() throws IOException {
    if (sinkLog == null && mayHaveSinkLog) {
      // A sink that starts after this stream creates its log before its first file is committed.
      mayHaveSinkLog = listingState.getState().lastSequenceNumber() == 0;
      sinkLog = FileSinkLog.of(filter).orElse(null);
    }
    if (sinkLog == null) {
      return false;
    }
    long startedAt = clock.getMillis();
    long requestedCount = listingState.getRequestedCount();
    runner.readSinkLog(sinkLog);
    runner.flushFiles();
    listingState.completeFullListing(startedAt, requestedCount, clock.getMillis());
    return true;
  }
}
