package dev.longshore.cli.adopt;

import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LedgerState;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Optional;

/** A source of ledger entries for a new checkpoint. */
interface MigrationSource {
  /** The processing stage of a file. */
  enum Stage {
    COMMITTED,
    /** In an uncommitted batch, which the sink may already contain. */
    PLANNED,
    DISCOVERED
  }

  /** Receives the entries, ordered by stage. */
  interface EntryVisitor {
    void visitEntry(Stage stage, Location file, FileEntry entry) throws IOException;
  }

  /** Visits every entry. May be called more than once. */
  void visitEntries(EntryVisitor visitor) throws IOException;

  /** The state of the old stream's ledger, if it has one. */
  default Optional<LedgerState> findLedgerState() {
    return Optional.empty();
  }
}
