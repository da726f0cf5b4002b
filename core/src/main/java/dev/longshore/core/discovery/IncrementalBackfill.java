package dev.longshore.core.discovery;

import dev.longshore.core.Clock;
import dev.longshore.core.ledger.LedgerView;
import dev.longshore.core.listing.KeyRange;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;

/** Lists the whole source repeatedly in key order, a few pages at a time, at a constant rate. */
final class IncrementalBackfill {
  /**
   * A range is slightly smaller than a page, to leave room for keys that the ledger does not know.
   */
  private static final double PAGE_FILL = 0.89;

  /** A round ends early, so that a late poll does not extend it beyond the interval. */
  private static final double HEADROOM = 1.05;

  private final String base;
  private final LedgerView ledger;
  private final Clock clock;
  private final long roundMillis;
  private final double pageKeys;
  private final double minKeysPerMilli;
  private String position;
  private long roundStartedAt;
  private long accruedAt;
  private double keysDue;

  /** A range to list. If it completes a round, it carries the start time of that round. */
  record Segment(KeyRange range, long pageCount, OptionalLong completedRoundStartedAt) {}

  IncrementalBackfill(
      String base,
      LedgerView ledger,
      Clock clock,
      long roundMillis,
      int pageSize,
      int minPagesPerMinute) {
    this.base = base;
    this.ledger = ledger;
    this.clock = clock;
    this.roundMillis = Math.max(1, roundMillis);
    pageKeys = PAGE_FILL * pageSize;
    minKeysPerMilli = minPagesPerMinute * pageKeys / 60_000;
    position = base;
    restartRound();
  }

  /** After a full listing, nothing is due. */
  void restartRound() {
    position = base;
    accruedAt = clock.getMillis();
    roundStartedAt = accruedAt;
    keysDue = 0;
  }

  /**
   * Returns the range that is due, if any.
   *
   * @param fullListingCost where it exceeds the key count, as with few files in each directory, a
   *     page holds that many times fewer keys, which lowers the minimum rate
   */
  Optional<Segment> planNextSegment(long fullListingCost) throws IOException {
    long now = clock.getMillis();
    long keys = Math.max(1, ledger.getState().getEntryCount());
    double minRate = minKeysPerMilli * keys / Math.max(keys, fullListingCost);
    keysDue += Math.max(0, now - accruedAt) * Math.max(minRate, HEADROOM * keys / roundMillis);
    accruedAt = now;
    if (keysDue < Math.min(pageKeys, (double) keys)) {
      return Optional.empty();
    }
    long pages = (long) (Math.min(keysDue, (double) keys) / pageKeys);
    if (keysDue >= keys) {
      restartRound();
      return Optional.of(new Segment(KeyRange.ALL, pages, OptionalLong.of(now)));
    }

    String upTo =
        ledger
            .getIndex()
            .findKeyAtDistance(position, (long) keysDue)
            .filter(key -> key.startsWith(base))
            .orElse(null);
    OptionalLong completes = upTo == null ? OptionalLong.of(roundStartedAt) : OptionalLong.empty();
    Segment segment = new Segment(new KeyRange(position, upTo), pages, completes);
    keysDue = 0;
    if (upTo == null) {
      restartRound();
    } else {
      position = upTo;
    }
    return Optional.of(segment);
  }
}
