package dev.longshore.core.ledger;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the ledger's files, as its only writer.
 *
 * <p>A driver creates the next epoch's writer file, deletes older ones, and only then reads the
 * log. After each write it checks that its own file still exists. A write is therefore either seen
 * by the next driver or reported as failed, however long its writer was paused.
 */
final class LedgerWriter {
  private static final Logger LOG = LoggerFactory.getLogger(LedgerWriter.class);
  private static final int FILES_PER_SNAPSHOT = 64;
  private static final int ENTRIES_PER_SNAPSHOT = 250_000;

  private final LedgerDirectory directory;
  private final Executor backgroundExecutor;
  private final long writerId;
  private final long epoch;
  private final NavigableSet<Long> changedSegments = new TreeSet<>();
  private Snapshot snapshot;
  private LedgerVersion version;
  private long entriesSinceSnapshot;

  /** The writer, and the state of the ledger when it was opened. */
  record OpenResult(LedgerWriter writer, LedgerReader reader) {}

  private LedgerWriter(
      LedgerDirectory directory,
      Executor backgroundExecutor,
      long writerId,
      long epoch,
      LedgerReader reader) {
    this.directory = directory;
    this.backgroundExecutor = backgroundExecutor;
    this.writerId = writerId;
    this.epoch = epoch;
    snapshot = reader.getSnapshot();
    version = reader.getVersion();
    reader.getLogFiles().forEach(logFile -> trackChanges(logFile.logRecord()));
  }

  /** Fences earlier writers, and creates the ledger if there is none. */
  static OpenResult open(
      LedgerDirectory directory,
      String fileSystemUri,
      Supplier<Map<LedgerProperty, Long>> initialProperties,
      Executor backgroundExecutor)
      throws IOException {
    long writerId = UUID.randomUUID().getLeastSignificantBits();
    long epoch = acquireWriterEpoch(directory, writerId);
    Optional<LedgerReader> existing = LedgerReader.read(directory);
    if (existing.isEmpty()) {
      LedgerVersion first = new LedgerVersion(UUID.randomUUID().toString(), 0, writerId);
      BinaryEncoder content =
          new Snapshot(first, fileSystemUri, initialProperties.get(), Map.of())
              .writeTo(new BinaryEncoder());
      if (!directory.createFile(LedgerDirectory.getSnapshotFileName(0), content)) {
        throw createConcurrentWriterError(directory.getLocation(""));
      }
      existing = LedgerReader.read(directory);
    }
    LedgerReader reader = existing.orElseThrow();
    return new OpenResult(
        new LedgerWriter(directory, backgroundExecutor, writerId, epoch, reader), reader);
  }

  private static long acquireWriterEpoch(LedgerDirectory directory, long writerId)
      throws IOException {
    long epoch = LedgerDirectory.findMaxNumber(directory.listFiles(), "writer").orElse(0) + 1;
    if (!directory.createFile(
        LedgerDirectory.getWriterFileName(epoch), new BinaryEncoder().writeVarLong(writerId))) {
      throw createConcurrentWriterError(directory.getLocation(""));
    }
    List<LedgerDirectory.LedgerFile> files = directory.listFiles();
    if (LedgerDirectory.findMaxNumber(files, "writer").orElse(0) != epoch) {
      throw createConcurrentWriterError(directory.getLocation(""));
    }
    for (LedgerDirectory.LedgerFile file : files) {
      if (file.kind().equals("writer") && file.number() < epoch) {
        directory.deleteFile(file.name());
      }
    }
    return epoch;
  }

  long getEpoch() {
    return epoch;
  }

  static CloudFilesException createConcurrentWriterError(Location ledger) {
    return new CloudFilesException(
        ErrorCode.CF_METADATA_FILE_CONCURRENTLY_USED,
        "Another driver is using %s. Stop one of the two, or give each stream its own checkpoint."
            .formatted(ledger));
  }

  LedgerVersion appendRecord(LogRecord logRecord) throws IOException {
    LedgerVersion next = new LedgerVersion(version.ledgerId(), version.logNumber() + 1, writerId);
    BinaryEncoder content = next.writeTo(new BinaryEncoder());
    logRecord.writeTo(content);
    // Not for safety: a fenced writer would otherwise take its successor's log number.
    checkWriterEpoch();
    if (!directory.createFile(LedgerDirectory.getLogFileName(next.logNumber()), content)) {
      throw createConcurrentWriterError(directory.getLocation(""));
    }
    checkWriterEpoch();
    version = next;
    trackChanges(logRecord);
    return next;
  }

  void checkWriterEpoch() throws IOException {
    if (!directory.hasFile(LedgerDirectory.getWriterFileName(epoch))) {
      throw createConcurrentWriterError(directory.getLocation(""));
    }
  }

  boolean needsSnapshot() {
    return version.logNumber() - snapshot.version().logNumber() >= FILES_PER_SNAPSHOT
        || entriesSinceSnapshot >= ENTRIES_PER_SNAPSHOT;
  }

  /** The index must be at this log's version. */
  void writeSnapshot(LedgerIndex index, Map<LedgerProperty, Long> properties) throws IOException {
    Map<Long, Long> segments = new TreeMap<>(snapshot.segments());
    for (long segment : changedSegments) {
      List<byte[]> pages =
          index.readEncodedPages(segment * Snapshot.SEGMENT_SIZE, Snapshot.SEGMENT_SIZE);
      segments.remove(segment);
      if (!pages.isEmpty()) {
        // A file that a crash left at this log number holds the same entries.
        directory.createFile(
            LedgerDirectory.getSegmentFileName(version.logNumber(), segment),
            SnapshotSegment.encodePages(pages));
        segments.put(segment, version.logNumber());
      }
    }
    Snapshot next =
        new Snapshot(version, snapshot.fileSystemUri(), Map.copyOf(properties), segments);
    directory.createFile(
        LedgerDirectory.getSnapshotFileName(version.logNumber()),
        next.writeTo(new BinaryEncoder()));
    snapshot = next;
    changedSegments.clear();
    entriesSinceSnapshot = 0;
    backgroundExecutor.execute(() -> deleteObsoleteFiles(next));
  }

  private void deleteObsoleteFiles(Snapshot newest) {
    Set<String> kept =
        new HashSet<>(Set.of(LedgerDirectory.getSnapshotFileName(newest.version().logNumber())));
    newest
        .segments()
        .forEach((segment, log) -> kept.add(LedgerDirectory.getSegmentFileName(log, segment)));
    try {
      for (LedgerDirectory.LedgerFile file : directory.listFiles()) {
        boolean covered =
            !file.kind().equals("writer") && file.number() <= newest.version().logNumber();
        if (covered && !kept.contains(file.name())) {
          directory.deleteFile(file.name());
        }
      }
    } catch (IOException e) {
      LOG.info(
          "Cannot delete obsolete files in {}; the next snapshot retries: {}",
          directory.getLocation(""),
          e.toString());
    }
  }

  private void trackChanges(LogRecord logRecord) {
    changedSegments.addAll(logRecord.getBlockIndexes(Snapshot.SEGMENT_SIZE));
    entriesSinceSnapshot += logRecord.entries().size();
  }
}
