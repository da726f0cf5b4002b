package dev.longshore.core.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads one source's offsets from Spark's {@code offsets} and {@code commits} logs. Spark never
 * tells a source about the commit of its last batch, so commits are read from here.
 *
 * @param sourceDirectory such as {@code <checkpoint>/sources/0}
 */
public record SparkCheckpointReader(FileStore store, Location sourceDirectory) {
  private static final Pattern BATCH = Pattern.compile("(\\d{1,18})(\\.compact)?");

  public Location getCheckpointLocation() {
    return sourceDirectory.getParent().getParent().toDirectory();
  }

  /** The end of the newest planned batch. */
  public Optional<StreamOffset> readPlannedOffset() throws IOException {
    return readOffset(findPlannedBatchId());
  }

  /** The end of the newest committed batch. */
  public Optional<StreamOffset> readCommittedOffset() throws IOException {
    return readOffset(findCommittedBatchId());
  }

  /** When the query first started, by the clock of the checkpoint's store. */
  OptionalLong readQueryStartTime() throws IOException {
    return readModificationTime("metadata");
  }

  /** The id of the newest planned batch. */
  public OptionalLong findPlannedBatchId() throws IOException {
    return findLatestBatchId(store, getCheckpointLocation().resolve("offsets/"));
  }

  /** The id of the newest committed batch. */
  public OptionalLong findCommittedBatchId() throws IOException {
    return findLatestBatchId(store, getCheckpointLocation().resolve("commits/"));
  }

  /** The highest id in a directory where Spark keeps a file for each batch. */
  public static OptionalLong findLatestBatchId(FileStore store, Location log) throws IOException {
    return store.listChildren(log.key()).files().stream()
        .map(file -> BATCH.matcher(Keys.getName(file.key())))
        .filter(Matcher::matches)
        .mapToLong(name -> Long.parseLong(name.group(1)))
        .max();
  }

  /** Throws unless the offset still denotes the same files as when it was written. */
  public long toSequenceNumber(StreamOffset offset, String ledgerId, long lastSequenceNumber) {
    if (!offset.ledgerId().equals(ledgerId)) {
      throw createMismatchError("another ledger's");
    }
    if (offset.sequenceNumber() > lastSequenceNumber) {
      throw createMismatchError("newer than the ledger");
    }
    return offset.sequenceNumber();
  }

  /** When the latest commit was written, by the clock of the checkpoint's store. */
  OptionalLong readCommitTime() throws IOException {
    return readModificationTime("commits/" + findCommittedBatchId().orElse(0));
  }

  private OptionalLong readModificationTime(String name) throws IOException {
    return store.statFile(getCheckpointLocation().resolve(name).key()).stream()
        .mapToLong(FileInfo::modificationTime)
        .findFirst();
  }

  /**
   * Returns the error for a sink that has committed a batch id which this checkpoint never planned.
   */
  public CloudFilesException createSinkAheadError(String sink, long batchId) {
    return new CloudFilesException(
        ErrorCode.CF_SINK_AHEAD_OF_CHECKPOINT,
        ("%1$s has committed batch %2$d, which checkpoint %3$s did not write, so it would discard new files as duplicates."
                + " The checkpoint was deleted or restored from an older backup. Put the newer checkpoint back, or run"
                + " `longshore recover` (tables made by ingest) or `longshore adopt --last-batch %2$d`; see docs/operations.md.")
            .formatted(sink, batchId, getCheckpointLocation()));
  }

  CloudFilesException createMismatchError(String problem) {
    return new CloudFilesException(
        ErrorCode.CF_CHECKPOINT_MISMATCH,
        ("The offsets in %s are %s in %s, so files could be lost or repeated. Restore the whole"
                + " checkpoint from one backup.")
            .formatted(getCheckpointLocation(), problem, sourceDirectory));
  }

  private Optional<StreamOffset> readOffset(OptionalLong batch) throws IOException {
    if (batch.isEmpty()) {
      return Optional.empty();
    }
    return store
        .readFile(getCheckpointLocation().resolve("offsets/" + batch.getAsLong()).key())
        .flatMap(content -> findSourceLine(new String(content, UTF_8).lines().toList()))
        .filter(line -> !line.equals("-"))
        .map(StreamOffset::parse);
  }

  /** After a version and a line of settings, sources come by position (v1) or by name (v2). */
  private Optional<String> findSourceLine(List<String> lines) {
    String source = Keys.getName(sourceDirectory.toDirectory().key()).replace("/", "");
    if (!lines.isEmpty() && lines.get(0).equals("v1") && source.matches("\\d{1,9}")) {
      return lines.stream().skip(2L + Integer.parseInt(source)).findFirst();
    }
    return lines.stream()
        .filter(line -> line.startsWith(source + ":"))
        .map(line -> line.substring(source.length() + 1))
        .findFirst();
  }
}
