package dev.longshore.e2e;

import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.Ledger;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Ages a stopped stream's ledger, because clean-up's DELETE mode needs a retention of over 7 days.
 */
public final class LedgerTimes {
  private LedgerTimes() {}

  /** The source must be in the same store as {@code sourceDirectory}, such as {@code sources/0}. */
  public static void backdateCommits(
      FileStore store, Location sourceDirectory, Path indexRoot, Duration age) throws IOException {
    Ledger.Config config =
        new Ledger.Config(
            store,
            sourceDirectory,
            sourceDirectory.getFileSystemUri(),
            () -> 0,
            indexRoot,
            Runnable::run);
    Instant time = Instant.now().minus(age);
    try (Ledger ledger = Ledger.open(config)) {
      List<FileEntry> entries =
          ledger.getIndex().getEntries(0, ledger.getState().committedSequenceNumber()).stream()
              .map(entry ->
                  entry.toBuilder()
                      .discoveredAt(time.toEpochMilli())
                      .processedAt(time)
                      .committedAt(time)
                      .build())
              .toList();
      ledger.getImportLog().replaceEntries(entries);
    }
  }
}
