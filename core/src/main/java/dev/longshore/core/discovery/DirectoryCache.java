package dev.longshore.core.discovery;

import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.BinaryDecoder;
import dev.longshore.core.ledger.BinaryEncoder;
import dev.longshore.core.ledger.LedgerIndex;
import dev.longshore.core.listing.ListingConsumer;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps in the ledger's index what each unchanged directory holds, so that listings skip it. */
final class DirectoryCache {
  private static final String GENERATION_KEY = "directory-cache-generation";

  /** Bounds the heap that decoded entries use, at roughly 150 bytes a key. */
  private static final long MAX_DECODED_KEYS = 150_000;

  private record DecodedEntry(long generation, ListingConsumer.DirectoryCacheEntry entry) {
    long getKeyCount() {
      return 1L + entry.directories().size() + entry.pendingKeys().size();
    }
  }

  private final LedgerIndex index;
  private final FileDeduplicator deduplicator;
  private final String keyPrefix;
  private final boolean isEnabled;
  private volatile long generation;

  /** The most recently used entries, because every poll reads those of the active ranges. */
  private final Map<String, DecodedEntry> decodedEntries = new LinkedHashMap<>(16, 0.75f, true);

  private long decodedKeyCount;

  DirectoryCache(
      FileFilter filter, Options options, LedgerIndex index, FileDeduplicator deduplicator)
      throws IOException {
    this.index = index;
    this.deduplicator = deduplicator;
    keyPrefix = "directory/" + filter.getFingerprint() + "/";
    // Rewriting or touching a file does not change its directory's change time.
    isEnabled =
        !options.get(SourceOptions.ALLOW_OVERWRITES)
            && !options.isSet(SourceOptions.MAX_FILE_AGE)
            && !filter.filtersByTime();
    generation =
        index
            .getCachedValue(GENERATION_KEY)
            .map(bytes -> new BinaryDecoder(bytes).readVarLong())
            .orElse(0L);
  }

  boolean isEnabled() {
    return isEnabled;
  }

  Optional<ListingConsumer.DirectoryCacheEntry> findEntry(String directory) throws IOException {
    Optional<DecodedEntry> found = findDecodedEntry(directory);
    if (found.isEmpty()) {
      found =
          index
              .getCachedValue(keyPrefix + directory)
              .map(BinaryDecoder::new)
              .map(DirectoryCache::decodeEntry);
      found.ifPresent(decoded -> addDecodedEntry(directory, decoded));
    }
    return found.filter(decoded -> decoded.generation() == generation).map(DecodedEntry::entry);
  }

  private static DecodedEntry decodeEntry(BinaryDecoder in) {
    return new DecodedEntry(
        in.readVarLong(),
        new ListingConsumer.DirectoryCacheEntry(
            in.readVarLong(), in.readStrings(), in.readStrings()));
  }

  private synchronized Optional<DecodedEntry> findDecodedEntry(String directory) {
    return Optional.ofNullable(decodedEntries.get(directory));
  }

  private synchronized void addDecodedEntry(String directory, DecodedEntry decoded) {
    removeDecodedEntry(directory);
    decodedEntries.put(directory, decoded);
    decodedKeyCount += decoded.getKeyCount();
    while (decodedKeyCount > MAX_DECODED_KEYS) {
      removeDecodedEntry(decodedEntries.keySet().iterator().next());
    }
  }

  private synchronized void removeDecodedEntry(String directory) {
    DecodedEntry removed = decodedEntries.remove(directory);
    decodedKeyCount -= removed == null ? 0 : removed.getKeyCount();
  }

  void putEntry(String directory, ListingConsumer.DirectoryCacheEntry entry) throws IOException {
    // A lookup before the flush may decode the old entry again, which costs one more listing.
    removeDecodedEntry(directory);
    BinaryEncoder out =
        new BinaryEncoder().writeVarLong(generation).writeVarLong(entry.changeTime());
    out.writeStrings(entry.directories()).writeStrings(entry.pendingKeys());
    deduplicator.putCachedValueAfterFlush(keyPrefix + directory, out.toBytes());
  }

  synchronized void invalidateAll() throws IOException {
    long next = generation + 1;
    index.putCachedValue(GENERATION_KEY, new BinaryEncoder().writeVarLong(next).toBytes());
    generation = next;
  }
}
