package dev.longshore.core.ledger;

import java.util.Map;

/**
 * The positions and times of a ledger at one version. Times are milliseconds since the epoch, and
 * every value is 0 until it is set.
 *
 * @param firstListedAt when the first full listing ended
 * @param lastListedAt when the latest full listing or backfill round started
 * @param preExistingBefore nonzero while existing files are being recorded as pre-existing
 * @param cleaningSequenceNumber the highest entry whose removal has been started
 * @param expiredBefore unknown files modified before this time are never read
 */
public record LedgerState(
    long lastSequenceNumber,
    long plannedSequenceNumber,
    long committedSequenceNumber,
    long committedAt,
    long firstListedAt,
    long lastListedAt,
    long preExistingBefore,
    long cleaningSequenceNumber,
    long expiredSequenceNumber,
    long expiredBefore,
    long lastRequestNumber) {

  static LedgerState from(Map<LedgerProperty, Long> properties) {
    return new LedgerState(
        properties.getOrDefault(LedgerProperty.LAST_SEQUENCE_NUMBER, 0L),
        properties.getOrDefault(LedgerProperty.PLANNED, 0L),
        properties.getOrDefault(LedgerProperty.COMMITTED, 0L),
        properties.getOrDefault(LedgerProperty.COMMITTED_AT, 0L),
        properties.getOrDefault(LedgerProperty.FIRST_LISTED_AT, 0L),
        properties.getOrDefault(LedgerProperty.LISTED_AT, 0L),
        properties.getOrDefault(LedgerProperty.PRE_EXISTING_BEFORE, 0L),
        properties.getOrDefault(LedgerProperty.CLEANING, 0L),
        properties.getOrDefault(LedgerProperty.EXPIRED, 0L),
        properties.getOrDefault(LedgerProperty.EXPIRED_BEFORE, 0L),
        properties.getOrDefault(LedgerProperty.LAST_REQUEST_NUMBER, 0L));
  }

  /** An upper bound on the number of entries. */
  public long getEntryCount() {
    return lastSequenceNumber - expiredSequenceNumber;
  }
}
