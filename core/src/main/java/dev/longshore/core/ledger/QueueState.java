package dev.longshore.core.ledger;

import java.io.IOException;
import java.util.Map;

/** Records what decides whether a queue may have lost events. Setters are durable on return. */
public final class QueueState extends LedgerView {
  QueueState(Ledger ledger) {
    super(ledger);
  }

  /** A hash of the queue in use, or 0 if the stream has none. */
  public long getFingerprint() {
    return ledger.getProperty(LedgerProperty.QUEUE_FINGERPRINT);
  }

  public void setFingerprint(long fingerprint) throws IOException {
    ledger.setProperties(Map.of(LedgerProperty.QUEUE_FINGERPRINT, fingerprint));
  }

  public void clearQueue() throws IOException {
    ledger.setProperties(
        Map.of(LedgerProperty.QUEUE_FINGERPRINT, 0L, LedgerProperty.QUEUE_DRAINED_AT, 0L));
  }

  /** When the previous run last saw the queue empty, or 0 if it did not stop gracefully. */
  public long getDrainedAt() {
    return ledger.getProperty(LedgerProperty.QUEUE_DRAINED_AT);
  }

  public void recordStart() throws IOException {
    ledger.setProperties(Map.of(LedgerProperty.QUEUE_DRAINED_AT, 0L));
  }

  /** Becomes durable when the ledger closes without a failure. */
  public void recordGracefulStop(long drainedAt) {
    ledger.setPropertyLazily(LedgerProperty.QUEUE_DRAINED_AT, drainedAt);
  }

  /** When a new notification rule will have taken effect, or 0 if none is pending. */
  public long getPropagatedAt() {
    return ledger.getProperty(LedgerProperty.PROPAGATED_AT);
  }

  public void setPropagatedAt(long time) throws IOException {
    ledger.setProperties(Map.of(LedgerProperty.PROPAGATED_AT, time));
  }

  public long getDeadLetterCount() {
    return ledger.getProperty(LedgerProperty.DEAD_LETTERS);
  }

  public void setDeadLetterCount(long count) throws IOException {
    ledger.setProperties(Map.of(LedgerProperty.DEAD_LETTERS, count));
  }
}
