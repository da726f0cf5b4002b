package dev.longshore.core.discovery;

import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.feed.FeedDirectory;
import dev.longshore.core.feed.FeedMonitor;
import dev.longshore.core.feed.FeedSegment;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.FeedPosition;
import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.store.FileInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.LongStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Proposes the files of a feed's segments that the stream selects. */
record FeedReader(
    FeedDirectory directory,
    FileFilter filter,
    FileDeduplicator deduplicator,
    Clock clock,
    Executor executor) {
  private static final Logger LOG = LoggerFactory.getLogger(FeedReader.class);
  private static final int SEGMENTS_PER_FETCH = 32;

  /** Is consulted before any selected file is proposed. */
  @FunctionalInterface
  interface Guard {
    boolean mayProposeFiles() throws IOException;
  }

  /** Returns false if the feed has no unbroken history from {@code start} to {@code end}. */
  boolean readSegments(FeedPosition start, FeedPosition end, Guard guard) throws IOException {
    if (end.segmentNumber() - start.segmentNumber() >= FeedDirectory.SLOT_COUNT) {
      return false;
    }
    FeedPosition position = start;
    while (position.segmentNumber() < end.segmentNumber()) {
      for (CompletableFuture<Optional<FeedSegment>> fetch : fetchSegments(position, end)) {
        FeedSegment segment = Futures.awaitResult(fetch).orElse(null);
        if (segment == null || !segment.start().equals(position) || isExpired(segment)) {
          return false;
        }
        List<FileInfo> files =
            segment.files().stream().filter(file -> filter.acceptsKey(file.key())).toList();
        if (!files.isEmpty() && !guard.mayProposeFiles()) {
          return false;
        }
        proposeFiles(files);
        position = segment.end();
      }
    }
    return position.equals(end);
  }

  private List<CompletableFuture<Optional<FeedSegment>>> fetchSegments(
      FeedPosition after, FeedPosition end) {
    return LongStream.rangeClosed(after.segmentNumber() + 1, end.segmentNumber())
        .limit(SEGMENTS_PER_FETCH)
        .mapToObj(number -> Futures.supplyAsync(executor, () -> readSlot(number)))
        .toList();
  }

  private Optional<FeedSegment> readSlot(long segmentNumber) throws IOException {
    try {
      return directory.readSlot(segmentNumber);
    } catch (IOException e) {
      FeedMonitor.rethrowInterrupt(e);
      LOG.warn("Cannot read the feed {}: {}", directory.location(), e.getMessage());
      return Optional.empty();
    }
  }

  private boolean isExpired(FeedSegment segment) {
    return clock.getMillis() - segment.writtenAt() > FeedDirectory.RETENTION.toMillis();
  }

  private void proposeFiles(List<FileInfo> published) throws IOException {
    // A local file's change time shows at once that it has settled. A filter on time needs the
    // exact modification time, which the feed lacks for a file that an event announced.
    boolean needsLookup = filter.getBase().isLocal() || filter.filtersByTime();
    List<CompletableFuture<Optional<FileInfo>>> lookups = new ArrayList<>();
    for (FileInfo file : needsLookup ? published : List.<FileInfo>of()) {
      lookups.add(Futures.supplyAsync(executor, () -> filter.getStore().statFile(file.key())));
    }
    List<FileInfo> files = new ArrayList<>(needsLookup ? List.of() : published);
    for (CompletableFuture<Optional<FileInfo>> lookup : lookups) {
      Futures.awaitResult(lookup).filter(filter::acceptsFile).ifPresent(files::add);
    }
    // As from a listing: the stream applies its own settleTime, and distrusts a stale version.
    deduplicator.addFiles(files, DiscoveryMode.FEED, FileDeduplicator.Evidence.LISTED);
  }
}
