package dev.longshore.cli.state;

import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LatestFileEntry;
import dev.longshore.core.ledger.LedgerIndex;
import dev.longshore.core.ledger.LedgerReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Maps each key to its latest entry: on the heap, or on local disk for a large ledger. Thread-safe.
 */
public final class LatestEntryIndex implements Closeable {
  private static final long MAX_HEAP_ENTRIES = 1_000_000;

  private final Map<String, LatestFileEntry> onHeap = new HashMap<>();
  private final @Nullable LedgerIndex onDisk;

  public LatestEntryIndex(LedgerReader ledger) throws IOException {
    this(ledger, MAX_HEAP_ENTRIES);
  }

  LatestEntryIndex(LedgerReader ledger, long maxHeapEntries) throws IOException {
    if (ledger.getState().getEntryCount() > maxHeapEntries) {
      onDisk = LedgerIndex.copyOf(ledger, LedgerIndex.getDefaultRoot());
    } else {
      onDisk = null;
      ledger.forEach(entry -> onHeap.put(entry.file().key(), LatestFileEntry.of(entry)));
    }
  }

  public @Nullable LatestFileEntry findEntry(String key) throws IOException {
    return onDisk == null ? onHeap.get(key) : onDisk.findLatestEntry(key);
  }

  /** Returns whether no later entry has the same key. */
  public boolean isLatest(FileEntry entry) throws IOException {
    LatestFileEntry latest = findEntry(entry.file().key());
    return latest != null && latest.sequenceNumber() == entry.sequenceNumber();
  }

  @Override
  public void close() throws IOException {
    if (onDisk != null) {
      onDisk.close();
    }
  }
}
