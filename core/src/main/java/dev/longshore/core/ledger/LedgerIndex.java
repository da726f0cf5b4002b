package dev.longshore.core.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.Futures;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;

/**
 * Looks up a ledger's entries by path or sequence number, from local disk. Reads are thread-safe.
 *
 * <p>Entries are stored in pages of consecutive sequence numbers, so that a file costs one write
 * when it is registered and almost none when its batch is planned or committed.
 */
public final class LedgerIndex implements Closeable {
  private static final int PAGE_SIZE = 512;
  private static final int CACHED_PAGES = 256;

  /** A smaller index is rebuilt quickly, so it is not kept on local disk. */
  private static final long MIN_PERSISTED_ENTRIES = 100_000;

  private static final byte PATH = 'k';
  private static final byte PAGE = 'p';
  private static final byte CACHE_VALUE = 'n';
  private static final byte[] VERSION = {'v'};

  private final IndexDirectory directory;
  private final LocalDatabase database;
  private final Map<Long, List<FileEntry>> pages = new LinkedHashMap<>(CACHED_PAGES, 0.75f, true);
  private volatile long lastSequenceNumber;
  private boolean isTemporary;

  LedgerIndex(IndexDirectory directory) throws IOException {
    this.directory = directory;
    try {
      database = new LocalDatabase(directory.getDatabasePath());
    } catch (IOException | RuntimeException e) {
      directory.close();
      throw e;
    }
  }

  /** A private index of a ledger that another driver may be writing. Closing it deletes it. */
  public static LedgerIndex copyOf(LedgerReader reader, Path indexRoot) throws IOException {
    LedgerIndex index =
        new LedgerIndex(
            IndexDirectory.tryLock(indexRoot, UUID.randomUUID().toString()).orElseThrow());
    index.isTemporary = true;
    try {
      index.updateFrom(reader);
    } catch (IOException | RuntimeException e) {
      index.close();
      throw e;
    }
    return index;
  }

  /** The default of {@code spark.longshore.indexDir}. */
  public static Path getDefaultRoot() {
    return Path.of(
        System.getProperty("java.io.tmpdir"), "longshore-" + System.getProperty("user.name"));
  }

  /** Updates this index to the reader's version, or rebuilds it if it is not in that history. */
  public synchronized void updateFrom(LedgerReader reader) throws IOException {
    byte[] stored = database.runOperation(database -> database.get(VERSION));
    List<LedgerVersion> history = new ArrayList<>(List.of(reader.getSnapshot().version()));
    reader.getLogFiles().forEach(logFile -> history.add(logFile.version()));
    int applied =
        stored == null ? -1 : history.indexOf(LedgerVersion.readFrom(new BinaryDecoder(stored)));
    if (applied < 0) {
      rebuildFrom(reader);
    } else {
      lastSequenceNumber = reader.getState().lastSequenceNumber();
      for (LedgerReader.LogFile logFile :
          reader.getLogFiles().subList(applied, reader.getLogFiles().size())) {
        applyRecord(logFile.logRecord(), logFile.version());
      }
    }
  }

  private void rebuildFrom(LedgerReader reader) throws IOException {
    if (!database.runOperation(LedgerIndex::isEmpty)) {
      database.deleteAll();
    }
    pages.clear();
    lastSequenceNumber = 0;
    for (SnapshotSegment segment : reader.getSegments()) {
      LogRecord entries =
          new LogRecord(List.of(), segment.readEntries(reader.getStore()), Map.of());
      database.writeBatch(batch -> addToWriteBatch(entries, batch));
    }
    applyRecord(LogRecord.of(Map.of()), reader.getVersion());
  }

  private static boolean isEmpty(org.rocksdb.RocksDB database) {
    try (RocksIterator all = database.newIterator()) {
      all.seekToFirst();
      return !all.isValid();
    }
  }

  synchronized void applyRecord(LogRecord logRecord, LedgerVersion version) throws IOException {
    database.writeBatch(batch -> {
      addToWriteBatch(logRecord, batch);
      batch.put(VERSION, version.writeTo(new BinaryEncoder()).toBytes());
    });
  }

  private void addToWriteBatch(LogRecord logRecord, WriteBatch batch)
      throws RocksDBException, IOException {
    boolean removesEntries =
        logRecord.transitions().stream().anyMatch(s -> s.kind() == RangeTransition.Kind.REMOVED);
    for (long page : logRecord.getBlockIndexes(PAGE_SIZE)) {
      List<FileEntry> before = getPage(page);
      List<FileEntry> after =
          logRecord.filterRange(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).applyTo(before);
      if (after.equals(before)) {
        continue;
      }
      if (removesEntries) {
        removePaths(before, after, batch);
      }
      BinaryEncoder encoded = new BinaryEncoder();
      FileEntryCodec.writeEntries(encoded, after);
      if (after.isEmpty()) {
        batch.delete(encodePageKey(page));
      } else {
        batch.put(encodePageKey(page), encoded.toBytes());
      }
      // New entries are scattered over the heap; decoding them again makes scans much faster.
      if (logRecord.entries().size() < PAGE_SIZE) {
        cachePage(page, after);
      } else {
        pages.remove(page);
      }
    }
    for (FileEntry entry : logRecord.entries()) {
      if (entry.sequenceNumber() > lastSequenceNumber || !isSuperseded(entry)) {
        batch.put(encodeKey(PATH, entry.file().key()), LatestFileEntry.of(entry).toBytes());
      }
      lastSequenceNumber = Math.max(lastSequenceNumber, entry.sequenceNumber());
    }
  }

  private void removePaths(List<FileEntry> before, List<FileEntry> after, WriteBatch batch)
      throws RocksDBException, IOException {
    Set<Long> retained = after.stream().map(FileEntry::sequenceNumber).collect(Collectors.toSet());
    for (FileEntry entry : before) {
      if (!retained.contains(entry.sequenceNumber()) && !isSuperseded(entry)) {
        batch.delete(encodeKey(PATH, entry.file().key()));
      }
    }
  }

  /** Returns the latest entry for this key, or null. */
  public @Nullable LatestFileEntry findLatestEntry(String key) throws IOException {
    // A first listing looks up every file, mostly before any has been registered.
    byte[] stored =
        lastSequenceNumber == 0
            ? null
            : database.runOperation(database -> database.get(encodeKey(PATH, key)));
    return stored == null ? null : LatestFileEntry.fromBytes(key, stored);
  }

  /** Whether the entry's path has a later entry. */
  public boolean isSuperseded(FileEntry entry) throws IOException {
    LatestFileEntry newest = findLatestEntry(entry.file().key());
    return newest != null && newest.sequenceNumber() > entry.sequenceNumber();
  }

  /** Returns the entries in {@code (after, upTo]}, whose sequence numbers may have gaps. */
  public synchronized List<FileEntry> getEntries(long after, long upTo) throws IOException {
    List<FileEntry> entries = new ArrayList<>();
    for (long page = after / PAGE_SIZE;
        page * PAGE_SIZE < Math.min(upTo, lastSequenceNumber);
        page++) {
      for (FileEntry entry : getPage(page)) {
        if (entry.sequenceNumber() > after && entry.sequenceNumber() <= upTo) {
          entries.add(entry);
        }
      }
    }
    return entries;
  }

  public Optional<FileEntry> findEntry(long sequenceNumber) throws IOException {
    return getEntries(sequenceNumber - 1, sequenceNumber).stream().findFirst();
  }

  /** Visits the entries in {@code (after, upTo]} with bounded memory. */
  public void forEach(long after, long upTo, Futures.IoConsumer<FileEntry> visitor)
      throws IOException {
    for (long from = after; from < upTo; from += 8 * PAGE_SIZE) {
      for (FileEntry entry : getEntries(from, Math.min(upTo, from + 8 * PAGE_SIZE))) {
        visitor.accept(entry);
      }
    }
  }

  /**
   * Returns the known key {@code distance} positions after this one in byte order, or before it if
   * negative; empty if there are too few keys.
   */
  public Optional<String> findKeyAtDistance(String key, long distance) throws IOException {
    byte[] start = encodeKey(PATH, key);
    return database.runOperation(database -> {
      try (RocksIterator keys = database.newIterator()) {
        if (distance > 0) {
          keys.seek(Arrays.copyOf(start, start.length + 1));
          for (long remaining = distance - 1; remaining > 0 && keys.isValid(); remaining--) {
            keys.next();
          }
        } else {
          keys.seekForPrev(start);
          for (long remaining = -distance; remaining > 0 && keys.isValid(); remaining--) {
            keys.prev();
          }
        }
        keys.status();
        return Optional.ofNullable(keys.isValid() ? keys.key() : null)
            .filter(found -> found[0] == PATH)
            .map(found -> new String(found, 1, found.length - 1, UTF_8));
      }
    });
  }

  /** Returns a value that discovery derived from this version of the ledger or an earlier one. */
  public Optional<byte[]> getCachedValue(String name) throws IOException {
    return Optional.ofNullable(
        database.runOperation(database -> database.get(encodeKey(CACHE_VALUE, name))));
  }

  /** Cached values are stored only in the index, so they never outlive the entries behind them. */
  public void putCachedValue(String name, byte[] content) throws IOException {
    putCachedValues(Map.of(name, content));
  }

  /** Like {@link #putCachedValue}, in one write. */
  public void putCachedValues(Map<String, byte[]> values) throws IOException {
    database.writeBatch(batch -> {
      for (Map.Entry<String, byte[]> value : values.entrySet()) {
        batch.put(encodeKey(CACHE_VALUE, value.getKey()), value.getValue());
      }
    });
  }

  synchronized List<byte[]> readEncodedPages(long after, int count) throws IOException {
    List<byte[]> stored = new ArrayList<>();
    for (long page = after / PAGE_SIZE; page < (after + count) / PAGE_SIZE; page++) {
      readEncodedPage(page).ifPresent(stored::add);
    }
    return stored;
  }

  synchronized void flushToDisk() throws IOException {
    if (isPersistent()) {
      database.flushToDisk();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    try (directory) {
      try (database) {
        flushToDisk();
      }
      if (!isPersistent()) {
        directory.deleteAndUnlock();
      }
    }
  }

  private boolean isPersistent() {
    return lastSequenceNumber >= MIN_PERSISTED_ENTRIES && !isTemporary;
  }

  private List<FileEntry> getPage(long page) throws IOException {
    List<FileEntry> entries = pages.get(page);
    if (entries == null) {
      entries =
          readEncodedPage(page)
              .map(BinaryDecoder::new)
              .map(FileEntryCodec::readEntries)
              .orElse(List.of());
      cachePage(page, entries);
    }
    return entries;
  }

  private Optional<byte[]> readEncodedPage(long page) throws IOException {
    return Optional.ofNullable(
        database.runOperation(database -> database.get(encodePageKey(page))));
  }

  private void cachePage(long page, List<FileEntry> entries) {
    pages.put(page, entries);
    if (pages.size() > CACHED_PAGES) {
      pages.remove(pages.keySet().iterator().next());
    }
  }

  private static byte[] encodePageKey(long page) {
    return ByteBuffer.allocate(1 + Long.BYTES).put(PAGE).putLong(page).array();
  }

  private static byte[] encodeKey(byte kind, String name) {
    return ((char) kind + name).getBytes(UTF_8);
  }
}
