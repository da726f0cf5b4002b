package dev.longshore.core.feed;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ledger.BinaryDecoder;
import dev.longshore.core.ledger.BinaryEncoder;
import dev.longshore.core.ledger.LedgerFileFormat;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and writes a feed's head and segments. The segments form a ring of {@link #SLOT_COUNT}
 * files, which bounds the feed's size with no listing or deletion.
 */
public record FeedDirectory(FileStore store, Location location) {
  public static final int SLOT_COUNT = 8192;

  /** Streams ignore older segments, and the feed's ledger forgets older entries. */
  public static final Duration RETENTION = Duration.ofDays(7);

  private static final Logger LOG = LoggerFactory.getLogger(FeedDirectory.class);

  /** Returns empty if the head is missing or damaged. */
  public Optional<FeedHead> readHead() throws IOException {
    return readFile(getHeadFile(), FeedHead::readFrom);
  }

  /** Returns what is in the segment's slot, which may be another segment. */
  public Optional<FeedSegment> readSlot(long segmentNumber) throws IOException {
    return readFile(getSlotFile(segmentNumber), FeedSegment::readFrom);
  }

  void writeHead(FeedHead head) throws IOException {
    writeFile(getHeadFile(), head.writeTo(new BinaryEncoder()));
  }

  void writeSegment(FeedSegment segment) throws IOException {
    writeFile(getSlotFile(segment.end().segmentNumber()), segment.writeTo(new BinaryEncoder()));
  }

  private Location getHeadFile() {
    return location.resolve("feed-head");
  }

  private Location getSlotFile(long segmentNumber) {
    return location.resolve("segments/" + segmentNumber % SLOT_COUNT);
  }

  private <T> Optional<T> readFile(Location file, Function<BinaryDecoder, T> decoder)
      throws IOException {
    Optional<byte[]> framed = store.readFile(file.key());
    try {
      return framed.map(bytes -> LedgerFileFormat.decodeFile(file, bytes, decoder));
    } catch (CloudFilesException e) {
      LOG.debug("Cannot decode {}", file, e);
      return Optional.empty();
    }
  }

  private void writeFile(Location file, BinaryEncoder content) throws IOException {
    store.replaceFile(file.key(), LedgerFileFormat.encodeFile(file, content));
  }
}
