package dev.longshore.cli.adopt;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LedgerState;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Another Longshore checkpoint. Entry order, states and timestamps are preserved. */
record LedgerMigrationSource(SourceCheckpoint old) implements MigrationSource {
  @Override
  public void visitEntries(EntryVisitor visitor) throws IOException {
    if (!old.readPendingRequests().isEmpty()) {
      throw new CommandException(
          "%s has unprocessed requests. Run the old stream once more."
              .formatted(Formatters.formatPath(old.log().getCheckpointLocation())));
    }
    Location source = old.getLoadPath();
    List<FileEntry> requeuedEntries = new ArrayList<>();
    old.forEachEntry(entry -> {
      Stage stage =
          entry.sequenceNumber() <= old.snapshot().plannedSequenceNumber()
              ? Stage.PLANNED
              : Stage.DISCOVERED;
      boolean isCommitted = entry.sequenceNumber() <= old.snapshot().committedSequenceNumber();
      if (isCommitted && entry.isPending()) {
        requeuedEntries.add(entry);
        return;
      }
      visitor.visitEntry(
          isCommitted ? Stage.COMMITTED : stage,
          source.withKey(entry.file().key()),
          isCommitted ? toAdoptedEntry(entry) : entry);
    });
    // The sink dropped their batch, and the old stream stopped before it could requeue them.
    for (FileEntry entry : requeuedEntries) {
      visitor.visitEntry(Stage.DISCOVERED, source.withKey(entry.file().key()), entry);
    }
  }

  static FileEntry toAdoptedEntry(FileEntry entry) {
    return entry.toBuilder().discoveryMode(FileEntry.DiscoveryMode.ADOPTION).build();
  }

  @Override
  public Optional<LedgerState> findLedgerState() {
    return Optional.of(old.getLedgerState());
  }
}
