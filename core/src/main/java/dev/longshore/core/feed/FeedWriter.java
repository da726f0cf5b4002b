package dev.longshore.core.feed;

import dev.longshore.core.Clock;
import dev.longshore.core.ledger.FeedPosition;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.Ledger;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Publishes the entries of a feed's ledger as segments, and then the head that makes them visible.
 * After a failure it must be recreated. Not thread-safe.
 */
public final class FeedWriter {
  private static final int MAX_FILES_PER_SEGMENT = 10_000;

  private final FeedDirectory directory;
  private final Ledger ledger;
  private final Location source;
  private final String hiddenNameRegex;
  private final Clock clock;
  private final long minWriteIntervalMillis;
  private final long heartbeatIntervalMillis;
  private final boolean hadLinks;

  private FeedPosition position;
  private long sequenceNumber;
  private long roundCount;
  private long writtenAt;

  /** Whether the stored head reports a lag that has ended. */
  private boolean hasRecovered;

  /** When {@link #roundCount} was last increased in the stored head. */
  private long roundCountWrittenAt;

  /** When the last completed round started; before this run if it has completed none. */
  private long roundStartedAt;

  /** Continues the stored feed if it is of this ledger, and otherwise starts a new history. */
  public FeedWriter(
      FeedDirectory directory, Ledger ledger, Location source, String hiddenNameRegex, Clock clock)
      throws IOException {
    this.directory = directory;
    this.ledger = ledger;
    this.source = source;
    this.hiddenNameRegex = hiddenNameRegex;
    this.clock = clock;
    // Cloud Storage allows one write a second to an object.
    minWriteIntervalMillis = directory.location().isLocal() ? 0 : 1000;
    heartbeatIntervalMillis = directory.location().isLocal() ? 500 : 1500;
    long lastSequenceNumber = ledger.getState().lastSequenceNumber();
    Optional<FeedHead> stored = directory.readHead();
    Optional<FeedHead> head =
        stored
            .filter(previous -> previous.ledgerId().equals(ledger.getId()))
            .filter(previous -> previous.sequenceNumber() <= lastSequenceNumber);
    position = head.map(FeedHead::position).orElseGet(() -> createPosition(0));
    sequenceNumber = head.map(FeedHead::sequenceNumber).orElse(lastSequenceNumber);
    roundCount = head.map(FeedHead::roundCount).orElse(0L);
    hadLinks = stored.map(FeedHead::hasLinks).orElse(false);
    roundCountWrittenAt = clock.getMillis();
    // The lag continues, or a feed that keeps restarting would always look current.
    roundStartedAt =
        Math.min(
            roundCountWrittenAt - 1,
            head.map(previous -> previous.writtenAt() - previous.lagMillis())
                .orElse(Long.MAX_VALUE));
  }

  /** Returns whether the previous run reported a symbolic link. */
  public boolean hadLinks() {
    return hadLinks;
  }

  /** Records that the ledger has every file that was available at {@code startedAt}. */
  public void completeRound(long startedAt) {
    hasRecovered = startedAt - roundStartedAt > FeedMonitor.MAX_LAG.toMillis();
    roundStartedAt = startedAt;
  }

  /** Publishes the new entries, if there are any, and otherwise a heartbeat if one is due. */
  public void publishEntries(boolean hasLinks) throws IOException {
    long elapsedMillis = Math.abs(clock.getMillis() - writtenAt);
    if (sequenceNumber == ledger.getState().lastSequenceNumber()
        && elapsedMillis < heartbeatIntervalMillis
        && !hasRecovered) {
      return;
    }
    hasRecovered = false;
    clock.sleep(minWriteIntervalMillis - elapsedMillis);
    ledger.checkWriterEpoch();
    writtenAt = clock.getMillis();
    long lastSequenceNumber = ledger.getState().lastSequenceNumber();
    while (sequenceNumber < lastSequenceNumber) {
      writeSegment(Math.min(lastSequenceNumber, sequenceNumber + MAX_FILES_PER_SEGMENT));
    }
    boolean hasNewRound = roundStartedAt >= roundCountWrittenAt;
    roundCount += hasNewRound ? 1 : 0;
    directory.writeHead(
        new FeedHead(
            source,
            hiddenNameRegex,
            hasLinks,
            ledger.getId(),
            sequenceNumber,
            position,
            roundCount,
            writtenAt - roundStartedAt,
            writtenAt));
    if (hasNewRound) {
      // Strictly later, since a round may have started earlier within this millisecond.
      roundCountWrittenAt = clock.getMillis() + 1;
    }
  }

  private void writeSegment(long upTo) throws IOException {
    List<FileInfo> files =
        ledger.getIndex().getEntries(sequenceNumber, upTo).stream().map(FileEntry::file).toList();
    FeedPosition end = createPosition(position.segmentNumber() + 1);
    directory.writeSegment(new FeedSegment(position, end, clock.getMillis(), files));
    position = end;
    sequenceNumber = upTo;
  }

  /** Returns the last entry that streams can see. */
  public long getPublishedSequenceNumber() {
    return sequenceNumber;
  }

  private static FeedPosition createPosition(long segmentNumber) {
    // A UUID's variant bits make the token nonzero.
    return new FeedPosition(segmentNumber, UUID.randomUUID().getLeastSignificantBits());
  }
}
