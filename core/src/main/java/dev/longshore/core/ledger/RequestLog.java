package dev.longshore.core.ledger;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Records that operators' requests were applied. */
public final class RequestLog extends LedgerView {
  RequestLog(Ledger ledger) {
    super(ledger);
  }

  /**
   * Durably applies a request's effects and records its number, in one atomic write.
   *
   * @param replaced existing entries in their new state, in ascending order
   * @param added entries to register
   */
  public void completeRequest(long requestNumber, List<FileEntry> replaced, List<FileEntry> added)
      throws IOException {
    ledger.appendRecord(
        new LogRecord(
            List.of(), replaced, Map.of(LedgerProperty.LAST_REQUEST_NUMBER, requestNumber)),
        added);
  }
}
