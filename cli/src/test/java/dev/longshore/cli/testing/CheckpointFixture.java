package dev.longshore.cli.testing;

import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.Ledger;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.CheckpointSnapshot;
import dev.longshore.core.stream.StreamStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Writes the checkpoint of a stream that ran in the past, with entries in any state. */
public final class CheckpointFixture {
  public final Path source;
  public final Path checkpoint;
  public final Map<String, String> options = new HashMap<>();
  public final Map<String, Long> metrics = new HashMap<>();
  public long lastListedAt;

  public long expiredBefore;
  public StreamStatus.LastError lastError;

  private final Path directory;
  private final List<FileEntry> entries = new ArrayList<>();

  public CheckpointFixture(Path directory) {
    this.directory = directory;
    source = directory.resolve("landing");
    checkpoint = directory.resolve("checkpoint");
  }

  public static Instant subtractFromNow(Duration time) {
    return Instant.now().minus(time);
  }

  /** Writes and records a source file that was modified and discovered at {@code time}. */
  public Path addFile(String name, FileEntry.IngestionState state, Instant time)
      throws IOException {
    Path file =
        Files.setLastModifiedTime(
            TestTables.writeFile(source.resolve(name), "12345"), FileTime.from(time));
    addEntry(
        LocalStore.INSTANCE.statFile(Location.of(file).key()).orElseThrow(),
        state,
        time,
        time.plusSeconds(5));
    return file;
  }

  public void addEntry(
      FileInfo file, FileEntry.IngestionState state, Instant found, Instant committed) {
    boolean isCommitted =
        Set.of(
                FileEntry.IngestionState.INGESTED,
                FileEntry.IngestionState.UNREAD,
                FileEntry.IngestionState.QUARANTINED,
                FileEntry.IngestionState.SKIPPED_CORRUPTED,
                FileEntry.IngestionState.SKIPPED_MISSING)
            .contains(state);
    entries.add(
        FileEntry.of(file, FileEntry.DiscoveryMode.LISTING, found.toEpochMilli(), state).toBuilder()
            .committedAt(isCommitted ? committed : null)
            .wasFullyRead(state == FileEntry.IngestionState.INGESTED)
            .build());
  }

  /** Writes the state of source {@code index} after a two-hour run. */
  public Path writeCheckpoint(int index, Instant lastPoll, boolean isRunning) throws IOException {
    Files.createDirectories(source);
    Location sourceDirectory = Location.of(checkpoint.resolve("sources/" + index)).toDirectory();
    try (Ledger ledger = openLedger(sourceDirectory, directory.resolve("index"))) {
      ledger.getImportLog().appendEntries(entries);

      ledger.getListingState().setLastListedAt(lastListedAt);
      ledger.getCleanupLog().expireEntries(0, new TreeSet<>(), expiredBefore);
    }
    entries.clear();
    long polledAt = lastPoll.toEpochMilli();
    new StreamStatus(
            Location.of(source).toString(),
            options,
            "UTC",
            polledAt - Duration.ofHours(2).toMillis(),
            polledAt,
            isRunning,
            metrics,
            lastError,
            false)
        .write(LocalStore.INSTANCE, sourceDirectory);
    return checkpoint;
  }

  public Path writeCheckpoint() throws IOException {
    return writeCheckpoint(0, Instant.now(), true);
  }

  public void updateLastEntry(UnaryOperator<FileEntry.Builder> update) {
    entries.add(update.apply(entries.removeLast().toBuilder()).build());
  }

  /** Moves the commit time of every entry in a stopped stream's ledger back to {@code time}. */
  public static void backdateCommits(Path checkpoint, Path indexDirectory, Instant time)
      throws IOException {
    Location sourceDirectory = Location.of(checkpoint.resolve("sources/0")).toDirectory();
    List<FileEntry> backdated = new ArrayList<>();
    CheckpointSnapshot.read(LocalStore.INSTANCE, sourceDirectory)
        .orElseThrow()
        .forEach(
            entry -> backdated.add(entry.toBuilder().processedAt(time).committedAt(time).build()));
    try (Ledger ledger = openLedger(sourceDirectory, indexDirectory)) {
      ledger.getImportLog().replaceEntries(backdated);
    }
  }

  private static Ledger openLedger(Location sourceDirectory, Path indexDirectory)
      throws IOException {
    return Ledger.open(
        new Ledger.Config(
            LocalStore.INSTANCE,
            sourceDirectory,
            "file://",
            () -> 0,
            indexDirectory,
            Runnable::run));
  }
}
