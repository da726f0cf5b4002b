package dev.longshore.cli.adopt;

import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.listing.SourceLister;
import dev.longshore.core.store.FileInfo;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The current source listing, which supplies the file versions that imported records lack. */
final class SourceListing {
  private final Map<String, FileInfo> files = new HashMap<>();
  private final long now = System.currentTimeMillis();

  SourceListing(FileFilter fileFilter) throws IOException {
    SourceLister.listAllFiles(fileFilter).forEach(file -> files.put(file.key(), file));
  }

  Optional<FileInfo> findFile(String key) {
    return Optional.ofNullable(files.get(key));
  }

  Set<String> getKeys() {
    return files.keySet();
  }

  /**
   * Creates a ledger entry for an imported record.
   *
   * @param isRecorded tests whether the listed file is the recorded version
   */
  FileEntry createEntry(
      FileInfo recorded, Predicate<FileInfo> isRecorded, FileEntry.IngestionState state) {
    FileInfo file = findFile(recorded.key()).filter(isRecorded).orElse(recorded);
    if (state == FileEntry.IngestionState.WAITING) {
      return FileEntry.of(file, FileEntry.DiscoveryMode.LISTING, now, state);
    }
    return FileEntry.of(file, FileEntry.DiscoveryMode.ADOPTION, now, state).toBuilder()
        .committedAt(Instant.ofEpochMilli(now))
        .wasFullyRead(state == FileEntry.IngestionState.INGESTED)
        .build();
  }
}
