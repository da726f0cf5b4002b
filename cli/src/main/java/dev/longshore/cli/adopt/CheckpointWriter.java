package dev.longshore.cli.adopt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.StoredOptions;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.Ledger;
import dev.longshore.core.ledger.LedgerIndex;
import dev.longshore.core.ledger.LedgerState;
import dev.longshore.core.store.DirectoryListing;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.SparkCheckpointReader;
import dev.longshore.core.stream.StreamOffset;
import dev.longshore.core.stream.StreamStatus;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes a new checkpoint. Its {@code metadata} file is invalid JSON until the last step, so Spark
 * cannot start from a partial checkpoint.
 */
final class CheckpointWriter {
  private static final int ENTRY_BATCH_SIZE = 50_000;
  private static final String METADATA = "metadata";

  private final FileStore store;
  private final Location directory;

  CheckpointWriter(FileStore store, Location directory) {
    this.store = store;
    this.directory = directory;
  }

  Location getSourceDirectory() {
    return directory.resolve("sources/0/");
  }

  void reserveDirectory() throws IOException {
    DirectoryListing children = store.listChildren(directory.key());
    if (!children.files().isEmpty()
        || !children.directories().isEmpty()
        || !store.createFile(
            directory.resolve(METADATA).key(),
            "Unfinished: delete this directory and run the command again".getBytes(UTF_8))) {
      throw new CommandException(
          "%s is not empty. Specify a new directory for the checkpoint."
              .formatted(Formatters.formatPath(directory)));
    }
  }

  /** Writes the ledger with the entries of {@code source}, and Spark's logs that refer to it. */
  void importEntries(MigrationSource source, String fileSystemUri, BatchIdStrategy batchIds)
      throws IOException {
    try (Ledger ledger =
        Ledger.open(
            new Ledger.Config(
                store,
                getSourceDirectory(),
                fileSystemUri,
                () -> 0,
                LedgerIndex.getDefaultRoot(),
                Runnable::run))) {
      List<FileEntry> entries = new ArrayList<>();
      Map<MigrationSource.Stage, Long> counts = new EnumMap<>(MigrationSource.Stage.class);
      source.visitEntries((stage, file, entry) -> {
        counts.merge(stage, 1L, Long::sum);
        entries.add(entry);
        if (entries.size() == ENTRY_BATCH_SIZE) {
          ledger.getImportLog().appendEntries(entries);
          entries.clear();
        }
      });
      ledger.getImportLog().appendEntries(entries);
      Optional<LedgerState> oldState = source.findLedgerState();
      if (oldState.isPresent()) {
        ledger.getImportLog().copyExclusions(oldState.get());
      }
      long committed = counts.getOrDefault(MigrationSource.Stage.COMMITTED, 0L);
      long planned = committed + counts.getOrDefault(MigrationSource.Stage.PLANNED, 0L);
      if (batchIds.getLastBatchId() >= 0) {
        ledger.getImportLog().setCommitted(committed, System.currentTimeMillis());
      }
      batchIds.writeBatchLogs(
          this,
          new StreamOffset(ledger.getId(), committed),
          new StreamOffset(ledger.getId(), planned));
    }
  }

  /** Copies the link registry, and the options that {@code ingest} has stored. */
  void copySourceState(SparkCheckpointReader old) throws IOException {
    copyDirectory(old.store(), old.sourceDirectory().resolve("links/").key(), "sources/0/links/");
    for (String name : StoredOptions.FILE_NAMES) {
      Optional<byte[]> content =
          old.store().readFile(old.getCheckpointLocation().resolve(name).key());
      if (content.isPresent()) {
        store.replaceFile(directory.resolve(name).key(), content.get());
      }
    }
  }

  /** Records {@code batch} as committed. Spark also requires the offsets of the previous batch. */
  void writeCommittedBatch(long batch, String settings, StreamOffset end, byte[] commit)
      throws IOException {
    if (batch > 0) {
      writePlannedBatch(batch - 1, settings, end);
    }
    writePlannedBatch(batch, settings, end);
    store.replaceFile(directory.resolve("commits/" + batch).key(), commit);
  }

  void writePlannedBatch(long batch, String settings, StreamOffset end) throws IOException {
    store.replaceFile(
        directory.resolve("offsets/" + batch).key(),
        String.join("\n", "v1", settings, end.toJson()).getBytes(UTF_8));
  }

  /** Recursively copies {@code fromDirectory}, if it exists, to {@code name} in the checkpoint. */
  void copyDirectory(FileStore from, String fromDirectory, String name) throws IOException {
    DirectoryListing children = from.listChildren(fromDirectory);
    for (FileInfo file : children.files()) {
      store.replaceFile(
          directory.resolve(name + Keys.getName(file.key())).key(),
          from.readFile(file.key()).orElseThrow(() -> new NoSuchFileException(file.key())));
    }
    for (String subdirectory : children.directories()) {
      copyDirectory(from, subdirectory, name + Keys.getName(subdirectory));
    }
  }

  void completeCheckpoint(Location loadPath, Map<String, String> options, byte[] metadata)
      throws IOException {
    new StreamStatus(
            loadPath.toString(),
            options,
            ZoneId.systemDefault().getId(),
            System.currentTimeMillis(),
            0,
            false,
            Map.of())
        .write(store, getSourceDirectory());
    store.replaceFile(directory.resolve(METADATA).key(), metadata);
  }
}
