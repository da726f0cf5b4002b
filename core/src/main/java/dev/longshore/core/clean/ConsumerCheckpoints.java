package dev.longshore.core.clean;

import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LatestFileEntry;
import dev.longshore.core.ledger.LedgerIndex;
import dev.longshore.core.ledger.LedgerReader;
import dev.longshore.core.options.CleanOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The other streams on a source, all of which must have ingested a file before it is removed. */
public final class ConsumerCheckpoints implements Closeable {
  private final String fileSystemUri;
  private final FileStoreFactory stores;
  private final Path indexRoot;
  private final List<Location> checkpoints;
  private final Map<Location, LedgerIndex> indexes = new HashMap<>();
  private final Map<Location, List<LedgerIndex>> indexesByCheckpoint = new HashMap<>();

  public ConsumerCheckpoints(
      Location source, Options options, FileStoreFactory stores, Path indexRoot) {
    fileSystemUri = source.getFileSystemUri();
    this.stores = stores;
    this.indexRoot = indexRoot;
    checkpoints = resolveCheckpoints(options, stores);
  }

  public static List<Location> resolveCheckpoints(Options options, FileStoreFactory stores) {
    return CleanOptions.getOtherCheckpoints(options).stream().map(stores::resolveLocation).toList();
  }

  /** Makes the next lookup reload their ledgers. */
  synchronized void invalidateCache() {
    indexesByCheckpoint.clear();
  }

  /** Returns false while any of the streams has not started yet. */
  public synchronized boolean haveAllIngested(FileInfo file) throws IOException {
    for (Location checkpoint : checkpoints) {
      boolean isConsumed = false;
      for (LedgerIndex index : getIndexes(checkpoint)) {
        LatestFileEntry latest = index.findLatestEntry(file.key());
        if (latest != null) {
          isConsumed =
              latest.file().isSameVersion(file)
                  && index
                      .findEntry(latest.sequenceNumber())
                      .filter(ConsumerCheckpoints::isConsumed)
                      .isPresent();
          if (!isConsumed) {
            return false;
          }
        }
      }
      if (!isConsumed) {
        return false;
      }
    }
    return true;
  }

  private static boolean isConsumed(FileEntry entry) {
    return entry.state() == FileEntry.IngestionState.PRE_EXISTING
        || (entry.state() == FileEntry.IngestionState.INGESTED && entry.wasFullyRead());
  }

  private List<LedgerIndex> getIndexes(Location checkpoint) throws IOException {
    List<LedgerIndex> sourceIndexes = indexesByCheckpoint.get(checkpoint);
    if (sourceIndexes == null) {
      sourceIndexes = new ArrayList<>();
      FileStore store = stores.openStore(checkpoint);
      for (Location directory : LedgerReader.listSourceDirectories(store, checkpoint)) {
        Optional<LedgerReader> reader = LedgerReader.read(store, directory);
        if (reader.isPresent() && reader.get().getFileSystemUri().equals(fileSystemUri)) {
          sourceIndexes.add(getIndex(directory, reader.get()));
        }
      }
      indexesByCheckpoint.put(checkpoint, sourceIndexes);
    }
    return sourceIndexes;
  }

  private LedgerIndex getIndex(Location directory, LedgerReader reader) throws IOException {
    LedgerIndex index = indexes.get(directory);
    if (index == null) {
      index = LedgerIndex.copyOf(reader, indexRoot);
      indexes.put(directory, index);
    } else {
      index.updateFrom(reader);
    }
    return index;
  }

  @Override
  public synchronized void close() throws IOException {
    for (LedgerIndex index : indexes.values()) {
      index.close();
    }
  }
}
