package dev.longshore.cli.adopt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.SparkCheckpointReader;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;

/**
 * Read-only access to Spark's logs in the old checkpoint.
 *
 * @param committedBatch like {@code plannedBatch}, -1 if there is none
 */
record PreviousQuery(SparkCheckpointReader log, long committedBatch, long plannedBatch) {
  static PreviousQuery openQuery(FileStoreFactory stores, String path) throws IOException {
    Location provided = stores.resolveLocation(path);
    FileStore store = stores.openStore(provided);
    PreviousQuery query =
        readQuery(
            new SparkCheckpointReader(
                store,
                SourceCheckpoint.resolveCheckpointLocation(store, provided).resolve("sources/0/")));
    if (query.plannedBatch < 0) {
      throw new CommandException(
          "%s is not a checkpoint, or has no batch to adopt."
              .formatted(Formatters.formatPath(provided)));
    } else if (query.plannedBatch > query.committedBatch + 1) {
      throw new CommandException(
          "%s has more than one batch without a commit. Run the old stream until it has caught up."
              .formatted(Formatters.formatPath(provided)));
    }
    return query;
  }

  private static PreviousQuery readQuery(SparkCheckpointReader log) throws IOException {
    return new PreviousQuery(
        log, log.findCommittedBatchId().orElse(-1), log.findPlannedBatchId().orElse(-1));
  }

  FileStore getStore() {
    return log.store();
  }

  boolean hasUncommittedBatch() {
    return plannedBatch > committedBatch;
  }

  boolean hasAdvanced() throws IOException {
    return !equals(readQuery(log));
  }

  /** Returns the source's end offset for {@code batch}. */
  String readOffset(long batch) throws IOException {
    return readOffsetFile(batch).get(2);
  }

  /** Returns the watermark and the settings of {@code batch}. */
  String readBatchMetadata(long batch) throws IOException {
    return readOffsetFile(batch).get(1);
  }

  private List<String> readOffsetFile(long batch) throws IOException {
    List<String> lines = new String(readFile("offsets/" + batch), UTF_8).lines().toList();
    if (lines.size() != 3 || !lines.get(0).equals("v1")) {
      throw new CommandException(
          "Only a query with one unnamed source can be adopted, and %s is not one."
              .formatted(Formatters.formatPath(log.getCheckpointLocation())));
    }
    return lines;
  }

  byte[] readFile(String name) throws IOException {
    Location file = log.getCheckpointLocation().resolve(name);
    return getStore()
        .readFile(file.key())
        .orElseThrow(() -> new NoSuchFileException(Formatters.formatPath(file)));
  }
}
