package dev.longshore.core.ledger;

import java.io.IOException;
import java.util.List;

/** Assigns sequence numbers to discovered files. */
public final class FileRegistry extends LedgerView {
  FileRegistry(Ledger ledger) {
    super(ledger);
  }

  /** Appends the entries in order, durably. The caller decides whether the files are new. */
  public void registerFiles(List<FileEntry> entries) throws IOException {
    ledger.appendRecord(LogRecord.EMPTY, entries);
  }

  public boolean isWritable() {
    return ledger.isWritable();
  }

  /** Throws if a write has failed on any thread, or the ledger is closed. */
  public void checkWritable() throws IOException {
    ledger.checkWritable();
  }
}
