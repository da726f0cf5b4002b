package dev.longshore.core.ledger;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The file metadata log of one stream: which files it has registered, and what became of each.
 * Thread-safe.
 *
 * <p>After a failed write nothing more is written, because the failed write may or may not have
 * happened. The next start determines which.
 */
public final class Ledger implements Closeable {
  private final LedgerWriter writer;
  private final LedgerIndex index;
  private final String id;
  private final Map<LedgerProperty, Long> properties = new ConcurrentHashMap<>();
  private final Map<LedgerProperty, Long> unwrittenProperties = new EnumMap<>(LedgerProperty.class);
  private volatile LedgerState state;
  private @Nullable Exception failure;
  private boolean isClosed;

  /**
   * The parameters of {@link #open}.
   *
   * @param sourceDirectory such as {@code <checkpoint>/sources/0}
   * @param fileSystemUri the source's bucket or file system, as {@link Location#getFileSystemUri}
   * @param preExistingBefore gives {@link LedgerState#preExistingBefore} for a new ledger; called
   *     only if there is none yet, and may throw to prevent its creation
   * @param backgroundExecutor deletes the files that a snapshot has made obsolete
   */
  public record Config(
      FileStore store,
      Location sourceDirectory,
      String fileSystemUri,
      LongSupplier preExistingBefore,
      Path indexRoot,
      Executor backgroundExecutor) {}

  private Ledger(LedgerWriter writer, LedgerIndex index, LedgerReader reader) {
    this.writer = writer;
    this.index = index;
    id = reader.getId();
    properties.putAll(reader.getProperties());
    state = reader.getState();
  }

  /** Opens or creates the ledger as its only writer, fencing any earlier writer. */
  public static Ledger open(Config config) throws IOException {
    LedgerDirectory directory = LedgerDirectory.of(config.store, config.sourceDirectory);
    String indexName =
        config.sourceDirectory.getFileSystemUri()
            + "/"
            + config.store.resolveRealKey(directory.key());
    LedgerIndex index =
        new LedgerIndex(
            IndexDirectory.tryLock(config.indexRoot, indexName)
                .orElseThrow(
                    () -> LedgerWriter.createConcurrentWriterError(directory.getLocation(""))));
    try {
      LedgerWriter.OpenResult opened =
          LedgerWriter.open(
              directory,
              config.fileSystemUri,
              () ->
                  Map.of(LedgerProperty.PRE_EXISTING_BEFORE, config.preExistingBefore.getAsLong()),
              config.backgroundExecutor);
      LedgerReader reader = opened.reader();
      if (!reader.getFileSystemUri().equals(config.fileSystemUri)) {
        throw new CloudFilesException(
            ErrorCode.CF_BUCKET_MISMATCH,
            "Cannot read from %s: checkpoint %s tracks %s. Restore the load path or use a new checkpointLocation."
                .formatted(
                    config.fileSystemUri, config.sourceDirectory, reader.getFileSystemUri()));
      }
      index.updateFrom(reader);
      return new Ledger(opened.writer(), index, reader);
    } catch (IOException | RuntimeException e) {
      try (index) {
        throw e;
      }
    }
  }

  public String getId() {
    return id;
  }

  public LedgerState getState() {
    return state;
  }

  public LedgerIndex getIndex() {
    return index;
  }

  public FileRegistry getFileRegistry() {
    return new FileRegistry(this);
  }

  public BatchLog getBatchLog() {
    return new BatchLog(this);
  }

  public ListingState getListingState() {
    return new ListingState(this);
  }

  public QueueState getQueueState() {
    return new QueueState(this);
  }

  public FeedState getFeedState() {
    return new FeedState(this);
  }

  public ChangeLog getChangeLog() {
    return new ChangeLog(this);
  }

  public CleanupLog getCleanupLog() {
    return new CleanupLog(this);
  }

  public RequestLog getRequestLog() {
    return new RequestLog(this);
  }

  public ImportLog getImportLog() {
    return new ImportLog(this);
  }

  long getWriterEpoch() {
    return writer.getEpoch();
  }

  long getProperty(LedgerProperty property) {
    return properties.getOrDefault(property, 0L);
  }

  /** Writes the properties if any value differs. */
  synchronized void setProperties(Map<LedgerProperty, Long> values) throws IOException {
    if (values.entrySet().stream()
        .anyMatch(next -> getProperty(next.getKey()) != next.getValue())) {
      appendRecord(LogRecord.of(values));
    }
  }

  /** Sets a property whose loss in a crash only repeats work. The next write includes it. */
  synchronized void setPropertyLazily(LedgerProperty property, long value) {
    if (getProperty(property) != value) {
      properties.put(property, value);
      unwrittenProperties.put(property, value);
      state = LedgerState.from(properties);
    }
  }

  void appendRecord(LogRecord logRecord) throws IOException {
    appendRecord(logRecord, List.of());
  }

  /** Writes the record, and registers {@code newEntries} in the same write. Durable on return. */
  synchronized void appendRecord(LogRecord logRecord, List<FileEntry> newEntries)
      throws IOException {
    checkWritable();
    Map<LedgerProperty, Long> changedProperties = new EnumMap<>(unwrittenProperties);
    changedProperties.putAll(logRecord.properties());
    List<FileEntry> entries = new ArrayList<>(logRecord.entries());
    if (!newEntries.isEmpty()) {
      long sequenceNumber = state.lastSequenceNumber();
      for (FileEntry entry : newEntries) {
        boolean replaces = entry.replacesEarlierRows() || followsFailedReplacement(entry);
        entries.add(
            entry.toBuilder()
                .sequenceNumber(++sequenceNumber)
                .replacesEarlierRows(replaces)
                .build());
        if (replaces) {
          changedProperties.put(LedgerProperty.HAS_REPLACEMENTS, 1L);
        }
      }
      changedProperties.put(LedgerProperty.LAST_SEQUENCE_NUMBER, sequenceNumber);
    }
    LogRecord merged = new LogRecord(logRecord.transitions(), entries, changedProperties);
    try {
      index.applyRecord(merged, writer.appendRecord(merged));
      unwrittenProperties.clear();
      properties.putAll(changedProperties);
      state = LedgerState.from(properties);
      if (writer.needsSnapshot()) {
        // Flushed first, or a crash would leave the index older than the remaining log files.
        index.flushToDisk();
        writer.writeSnapshot(index, properties);
      }
    } catch (IOException | RuntimeException e) {
      failure = e;
      throw e;
    }
  }

  /** The earlier rows are then still in the table, so the next version must replace them. */
  private boolean followsFailedReplacement(FileEntry entry) throws IOException {
    LatestFileEntry latest =
        getProperty(LedgerProperty.HAS_REPLACEMENTS) == 0
            ? null
            : index.findLatestEntry(entry.file().key());
    return latest != null
        && index
            .findEntry(latest.sequenceNumber())
            .filter(
                previous -> previous.replacesEarlierRows() && !previous.hasReplacedEarlierRows())
            .isPresent();
  }

  public synchronized boolean isWritable() {
    return failure == null && !isClosed;
  }

  /** Throws if a write has failed on any thread, or the ledger is closed. */
  public synchronized void checkWritable() throws IOException {
    if (failure instanceof RuntimeException unchecked) {
      throw unchecked;
    } else if (failure != null) {
      throw new IOException("Cannot write to the checkpoint: " + failure.getMessage(), failure);
    } else if (isClosed) {
      throw new IOException("The ledger is closed");
    }
  }

  /** Throws if another driver has acquired a later writer epoch. */
  public void checkWriterEpoch() throws IOException {
    writer.checkWriterEpoch();
  }

  @Override
  public synchronized void close() throws IOException {
    if (isClosed) {
      return;
    }
    try (index) {
      if (failure == null && !unwrittenProperties.isEmpty()) {
        appendRecord(LogRecord.EMPTY);
      }
    } finally {
      isClosed = true;
    }
  }
}
