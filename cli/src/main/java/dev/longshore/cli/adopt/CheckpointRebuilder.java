package dev.longshore.cli.adopt;

import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.cli.state.StoredOptions;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.ContentComparator;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LatestFileEntry;
import dev.longshore.core.ledger.LedgerState;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.StreamStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Builds a checkpoint from an outdated one, or from none, and the files found in its table. The
 * caller compares the {@linkplain #getCandidateKeys candidates} with the table.
 */
public final class CheckpointRebuilder {
  private final Optional<SourceCheckpoint> old;
  private final FileFilter fileFilter;
  private final SourceListing listing;
  private final List<FileEntry> entries = new ArrayList<>();
  private final Set<String> ingestedKeys = new HashSet<>();
  private final Set<String> candidateKeys;
  private long removedRowCount;

  /** Lists the source, and classifies each file by the {@code old} checkpoint. */
  public CheckpointRebuilder(Optional<SourceCheckpoint> old, FileFilter fileFilter)
      throws IOException {
    this.old = old;
    this.fileFilter = fileFilter;
    listing = new SourceListing(fileFilter);
    candidateKeys = new HashSet<>(listing.getKeys());
    if (old.isPresent()) {
      old.get()
          .forEachEntry(entry -> {
            if (!entry.isPending()) {
              entries.add(LedgerMigrationSource.toAdoptedEntry(entry));
            }
          });
    }
    Map<String, FileEntry> latestEntries = new HashMap<>();
    for (FileEntry entry : entries) {
      latestEntries.put(entry.file().key(), entry);
      removedRowCount += getRowCount(entry);
    }
    for (FileEntry entry : latestEntries.values()) {
      if (isUnchangedInSource(entry)) {
        candidateKeys.remove(entry.file().key());
        if (entry.state() == FileEntry.IngestionState.INGESTED) {
          ingestedKeys.add(entry.file().key());
          removedRowCount -= getRowCount(entry);
        }
      }
    }
  }

  private static long getRowCount(FileEntry entry) {
    ReadStatistics statistics = entry.statistics();
    return statistics == null ? 0 : statistics.rowCount();
  }

  private boolean isUnchangedInSource(FileEntry entry) throws IOException {
    Optional<FileInfo> file = listing.findFile(entry.file().key());
    return file.isPresent()
        && (file.get().isSameVersion(entry.file())
            || (LatestFileEntry.of(entry).pathState() != LatestFileEntry.PathState.FREE
                && ContentComparator.compare(fileFilter.getStore(), entry, file.get())
                    == ContentComparator.Result.SAME));
  }

  /** Returns the source files that the old checkpoint records as ingested. */
  public Set<String> getIngestedKeys() {
    return ingestedKeys;
  }

  /** Returns the source files whose current version the old checkpoint has not processed. */
  public Set<String> getCandidateKeys() {
    return candidateKeys;
  }

  /** Returns the rows that the old checkpoint records for versions no longer in the source. */
  public long getRemovedRowCount() {
    return removedRowCount;
  }

  public int getEntryCount() {
    return entries.size();
  }

  /** Records candidates as ingested. Clean-up may remove them only if {@code isCleanable}. */
  public void addIngestedFiles(Set<String> keys, boolean isCleanable) {
    for (String key : keys.stream().sorted().toList()) {
      FileInfo file = listing.findFile(key).orElseThrow();
      FileEntry entry =
          listing.createEntry(file, listed -> true, FileEntry.IngestionState.INGESTED);
      entries.add(entry.toBuilder().wasFullyRead(isCleanable).build());
    }
  }

  /** Writes the checkpoint of a new query whose batch ids follow {@code lastBatchId}. */
  public void writeCheckpoint(
      FileStoreFactory stores,
      Location directory,
      long lastBatchId,
      Options options,
      StoredOptions storedOptions)
      throws IOException {
    CheckpointWriter writer = new CheckpointWriter(stores.openStore(directory), directory);
    writer.reserveDirectory();
    BatchIdStrategy batchIds = new BatchIdStrategy.NewQuery(lastBatchId);
    writer.importEntries(new RebuiltEntries(), fileFilter.getBase().getFileSystemUri(), batchIds);
    if (old.isPresent()) {
      writer.copySourceState(old.get().log());
      Optional<PreviousSchemaLog> schemaLog =
          PreviousSchemaLog.findLog(old.get().log(), Options.NONE, stores);
      if (schemaLog.isPresent()) {
        schemaLog.get().copyTo(writer);
      }
    }
    storedOptions.write(stores.openStore(directory), directory);
    writer.completeCheckpoint(
        fileFilter.getLoadPath(),
        StreamStatus.getStorableOptions(options, stores),
        batchIds.getQueryMetadata());
  }

  private final class RebuiltEntries implements MigrationSource {
    @Override
    public void visitEntries(EntryVisitor visitor) throws IOException {
      for (FileEntry entry : entries) {
        visitor.visitEntry(
            Stage.COMMITTED, fileFilter.getBase().withKey(entry.file().key()), entry);
      }
    }

    @Override
    public Optional<LedgerState> findLedgerState() {
      return old.map(SourceCheckpoint::getLedgerState);
    }
  }
}
