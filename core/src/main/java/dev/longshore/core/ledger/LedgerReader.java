package dev.longshore.core.ledger;

import dev.longshore.core.Futures;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One version of a ledger, read directly from the checkpoint. It writes nothing, needs no index,
 * and is safe beside a running stream.
 */
public final class LedgerReader {
  private static final int MAX_ATTEMPTS = 5;

  /** The content of one log file. */
  record LogFile(LedgerVersion version, LogRecord logRecord) {}

  private final LedgerDirectory directory;
  private final Snapshot snapshot;
  private final List<LogFile> log;
  private final Map<LedgerProperty, Long> marks = new EnumMap<>(LedgerProperty.class);

  private LedgerReader(LedgerDirectory directory, Snapshot snapshot, List<LogFile> log) {
    this.directory = directory;
    this.snapshot = snapshot;
    this.log = log;
    marks.putAll(snapshot.properties());
    log.forEach(logFile -> marks.putAll(logFile.logRecord.properties()));
  }

  /**
   * Reads the ledger of one source; empty if there is none.
   *
   * @param sourceDirectory such as {@code <checkpoint>/sources/0}
   */
  public static Optional<LedgerReader> read(FileStore store, Location sourceDirectory)
      throws IOException {
    return read(LedgerDirectory.of(store, sourceDirectory));
  }

  /** Lists a checkpoint's source directories; or returns the argument, if it is one of those. */
  public static List<Location> listSourceDirectories(FileStore store, Location checkpoint)
      throws IOException {
    List<String> directories =
        store.listChildren(checkpoint.resolve("sources/").key()).directories();
    return directories.isEmpty()
        ? List.of(checkpoint.toDirectory())
        : directories.stream().sorted().map(checkpoint::withKey).toList();
  }

  static Optional<LedgerReader> read(LedgerDirectory directory) throws IOException {
    List<LedgerDirectory.LedgerFile> files = directory.listFiles();
    for (int unchanged = 0; ; ) {
      if (files.stream().allMatch(file -> file.kind().equals("writer"))) {
        return Optional.empty();
      }
      try {
        return Optional.of(read(directory, files));
      } catch (NoSuchFileException e) {
        // A running stream deletes the files that a newer snapshot makes obsolete, so list again.
        List<LedgerDirectory.LedgerFile> now = directory.listFiles();
        unchanged = Set.copyOf(now).equals(Set.copyOf(files)) ? unchanged + 1 : 0;
        if (unchanged == MAX_ATTEMPTS) {
          throw LedgerFileFormat.createCorruptionError(
              directory.getLocation(e.getFile()), "it is missing");
        }
        files = now;
      }
    }
  }

  private static LedgerReader read(
      LedgerDirectory directory, List<LedgerDirectory.LedgerFile> files) throws IOException {
    long base = LedgerDirectory.findMaxNumber(files, "snapshot").orElse(0);
    Snapshot snapshot =
        readRequiredFile(directory, LedgerDirectory.getSnapshotFileName(base), Snapshot::readFrom);
    Set<String> names =
        files.stream().map(LedgerDirectory.LedgerFile::name).collect(Collectors.toSet());
    for (Map.Entry<Long, Long> segment : snapshot.segments().entrySet()) {
      String name = LedgerDirectory.getSegmentFileName(segment.getValue(), segment.getKey());
      if (!names.contains(name)) {
        throw new NoSuchFileException(name);
      }
    }
    List<LogFile> log = new ArrayList<>();
    long newest = LedgerDirectory.findMaxNumber(files, "log").orElse(0);
    for (long sequenceNumber = base + 1; sequenceNumber <= newest; sequenceNumber++) {
      String name = LedgerDirectory.getLogFileName(sequenceNumber);
      LogFile logFile =
          readRequiredFile(
              directory,
              name,
              in -> new LogFile(LedgerVersion.readFrom(in), LogRecord.readFrom(in)));
      if (!logFile.version.ledgerId().equals(snapshot.version().ledgerId())) {
        throw LedgerFileFormat.createCorruptionError(
            directory.getLocation(name), "it belongs to another ledger");
      }
      log.add(logFile);
    }
    return new LedgerReader(directory, snapshot, log);
  }

  private static <T> T readRequiredFile(
      LedgerDirectory directory, String name, Function<BinaryDecoder, T> decoder)
      throws IOException {
    return directory.readFile(name, decoder).orElseThrow(() -> new NoSuchFileException(name));
  }

  public String getId() {
    return snapshot.version().ledgerId();
  }

  /** The bucket or file system of all keys, as {@link Location#getFileSystemUri} formats it. */
  public String getFileSystemUri() {
    return snapshot.fileSystemUri();
  }

  public LedgerState getState() {
    return LedgerState.from(getProperties());
  }

  /** Returns the entries in order, as segments of bounded size that any JVM can read. */
  public List<SnapshotSegment> getSegments() {
    return getSegmentIndexes().stream().map(this::getSegment).toList();
  }

  private NavigableSet<Long> getSegmentIndexes() {
    NavigableSet<Long> segments = new TreeSet<>(snapshot.segments().keySet());
    log.forEach(
        logFile -> segments.addAll(logFile.logRecord.getBlockIndexes(Snapshot.SEGMENT_SIZE)));
    return segments;
  }

  /** Visits all entries in order. This reads every file, so it checks every checksum. */
  public void forEach(Futures.IoConsumer<FileEntry> visitor) throws IOException {
    forEach(0, Long.MAX_VALUE, visitor);
  }

  /** Visits the entries in {@code (after, upTo]}, reading only the segments that hold them. */
  public void forEach(long after, long upTo, Futures.IoConsumer<FileEntry> visitor)
      throws IOException {
    for (long segment : getSegmentIndexes().tailSet(after / Snapshot.SEGMENT_SIZE)) {
      if (segment * Snapshot.SEGMENT_SIZE >= upTo) {
        return;
      }
      for (FileEntry entry : getSegment(segment).readEntries(directory.store())) {
        if (entry.sequenceNumber() > after && entry.sequenceNumber() <= upTo) {
          visitor.accept(entry);
        }
      }
    }
  }

  SnapshotSegment getSegment(long segment) {
    BinaryEncoder changes = new BinaryEncoder().writeVarLong(log.size());
    long after = segment * Snapshot.SEGMENT_SIZE;
    log.forEach(logFile ->
        logFile.logRecord.filterRange(after, after + Snapshot.SEGMENT_SIZE).writeTo(changes));
    Long writtenAt = snapshot.segments().get(segment);
    String file = writtenAt == null ? null : LedgerDirectory.getSegmentFileName(writtenAt, segment);
    return new SnapshotSegment(directory.getLocation(""), segment, file, changes.toBytes());
  }

  FileStore getStore() {
    return directory.store();
  }

  Snapshot getSnapshot() {
    return snapshot;
  }

  List<LogFile> getLogFiles() {
    return log;
  }

  Map<LedgerProperty, Long> getProperties() {
    return marks;
  }

  LedgerVersion getVersion() {
    return log.isEmpty() ? snapshot.version() : log.get(log.size() - 1).version;
  }
}
