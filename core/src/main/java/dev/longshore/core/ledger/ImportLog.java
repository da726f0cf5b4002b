package dev.longshore.core.ledger;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Fills a ledger with the history of another stream. Every method is durable on return. */
public final class ImportLog extends LedgerView {
  ImportLog(Ledger ledger) {
    super(ledger);
  }

  /** Appends entries in any state, under new sequence numbers. */
  public void appendEntries(List<FileEntry> entries) throws IOException {
    ledger.appendRecord(LogRecord.EMPTY, entries);
  }

  /** Replaces existing entries, which must be in ascending order. */
  public void replaceEntries(List<FileEntry> entries) throws IOException {
    ledger.appendRecord(new LogRecord(List.of(), entries, Map.of()));
  }

  /** Records the entries up to this sequence number as planned and committed. */
  public void setCommitted(long sequenceNumber, long time) throws IOException {
    ledger.setProperties(
        Map.of(
            LedgerProperty.PLANNED, sequenceNumber,
            LedgerProperty.COMMITTED, sequenceNumber,
            LedgerProperty.COMMITTED_AT, time));
  }

  /** Copies what keeps another ledger's excluded files excluded, and its removals recoverable. */
  public void copyExclusions(LedgerState other) throws IOException {
    // Sequence numbers only decrease in an import, so CLEANING still covers each started removal.
    ledger.setProperties(
        Map.of(
            LedgerProperty.PRE_EXISTING_BEFORE, other.preExistingBefore(),
            LedgerProperty.EXPIRED_BEFORE, other.expiredBefore(),
            LedgerProperty.CLEANING, other.cleaningSequenceNumber()));
  }
}
