package dev.longshore.core.ledger;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;

/** Records the removal of source files and the expiry of entries. */
public final class CleanupLog extends LedgerView {
  CleanupLog(Ledger ledger) {
    super(ledger);
  }

  /** Clean-up has no work left up to this sequence number. */
  public long getCleanedSequenceNumber() {
    return ledger.getProperty(LedgerProperty.CLEANED);
  }

  /** A crash may lose this value, which only repeats work. */
  public void setCleanedSequenceNumber(long sequenceNumber) {
    ledger.setPropertyLazily(LedgerProperty.CLEANED, sequenceNumber);
  }

  /** Durably records removals that are about to be attempted, in ascending order. */
  public void startRemovals(List<FileEntry> entries) throws IOException {
    long last = entries.get(entries.size() - 1).sequenceNumber();
    long highest = Math.max(getState().cleaningSequenceNumber(), last);
    ledger.appendRecord(
        new LogRecord(List.of(), entries, Map.of(LedgerProperty.CLEANING, highest)));
  }

  /** Durably records the results of removals, in ascending order. */
  public void finishRemovals(List<FileEntry> entries) throws IOException {
    ledger.appendRecord(new LogRecord(List.of(), entries, Map.of()));
  }

  /** Records that no started removal lacks its result. */
  public void finishRecovery() {
    ledger.setPropertyLazily(LedgerProperty.CLEANING, 0);
  }

  /**
   * Durably removes the unexpired entries up to {@code upTo}, except for the retained ones.
   *
   * @param expiredBefore unknown files modified before this time are never read from now on
   */
  public void expireEntries(long upTo, NavigableSet<Long> retained, long expiredBefore)
      throws IOException {
    List<RangeTransition> transitions = new ArrayList<>();
    long after = getState().expiredSequenceNumber();
    while (after < upTo) {
      long nextRetained = Objects.requireNonNullElse(retained.higher(after), upTo + 1);
      if (nextRetained - 1 > after) {
        transitions.add(
            RangeTransition.of(
                RangeTransition.Kind.REMOVED, after, nextRetained - 1, expiredBefore));
      }
      after = nextRetained;
    }
    long horizon = Math.max(expiredBefore, getState().expiredBefore());
    ledger.appendRecord(
        new LogRecord(
            transitions,
            List.of(),
            Map.of(LedgerProperty.EXPIRED, upTo, LedgerProperty.EXPIRED_BEFORE, horizon)));
  }
}
