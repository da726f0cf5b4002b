package dev.longshore.cli.ingest;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.store.DirectoryListing;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.SparkCheckpointReader;
import dev.longshore.core.stream.StreamStatus;
import dev.longshore.table.commit.TableFormat;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;

/** The directory that {@code ingest} writes to, which contains its own checkpoint. */
record TargetTable(FileStore store, Location location) {

  Location getCheckpointLocation() {
    return location.resolve(SourceCheckpoint.TABLE_CHECKPOINT_DIRECTORY);
  }

  SparkCheckpointReader createCheckpointReader() {
    return new SparkCheckpointReader(store, getCheckpointLocation().resolve("sources/0/"));
  }

  /** Returns the existing or the {@code requested} format. Rejects a directory of other files. */
  TableFormat resolveFormat(Optional<TableFormat> requested) throws IOException {
    if (store.statFile(location.key().replaceFirst("/$", "")).isPresent()) {
      throw new CommandException(
          "%s is a file. Specify a new directory for the table."
              .formatted(Formatters.formatPath(location)));
    }
    DirectoryListing children = store.listChildren(location.key());
    Optional<TableFormat> existing = TableFormat.detectFormat(location, children);
    if (existing.isPresent() && requested.isPresent() && !existing.equals(requested)) {
      throw new CommandException(
          "%s is a %s table. Omit --sink, or specify another directory."
              .formatted(Formatters.formatPath(location), existing.get()));
    }
    if (existing.isEmpty() && containsUnrelatedFiles(children)) {
      throw new CommandException(
          "%s contains files but no table. Specify a new or empty directory."
              .formatted(Formatters.formatPath(location)));
    }
    return existing.or(() -> requested).orElse(TableFormat.DELTA);
  }

  /** A killed first run may leave data files without table metadata, but it has a checkpoint. */
  private boolean containsUnrelatedFiles(DirectoryListing children) {
    return !children.directories().contains(getCheckpointLocation().key())
        && Stream.concat(
                children.files().stream().map(FileInfo::key), children.directories().stream())
            .anyMatch(key -> !Keys.getName(key).startsWith("."));
  }

  /** Checks that the table exists and that its checkpoint directory is free. */
  void checkRecoverable() throws IOException {
    if (TableFormat.detectFormat(location, store.listChildren(location.key())).isEmpty()) {
      throw new CommandException(
          "There is no table in %s.".formatted(Formatters.formatPath(location)));
    } else if (hasCheckpoint()) {
      throw new CommandException(
          "%s exists. Stop the stream, move that directory out of the table, and pass its new path with --from."
              .formatted(Formatters.formatPath(getCheckpointLocation())));
    }
  }

  private boolean hasCheckpoint() throws IOException {
    return store.statFile(getCheckpointLocation().resolve("metadata").key()).isPresent();
  }

  /** Returns the status of the last run, or empty if no batch is committed. */
  Optional<StreamStatus> readLastStatus() throws IOException {
    return createCheckpointReader().findCommittedBatchId().isEmpty()
        ? Optional.empty()
        : StreamStatus.read(store, createCheckpointReader().sourceDirectory());
  }

  /**
   * Returns the last batch id that the table would skip even for a new query, or -1. Delta and
   * Iceberg track batch ids per query; Spark's file sink does not.
   */
  long findReservedBatchId(TableFormat format) throws IOException {
    return format == TableFormat.PARQUET
        ? SparkCheckpointReader.findLatestBatchId(
                store, location.resolve(format.getMetadataDirectory()))
            .orElse(-1)
        : -1;
  }
}
