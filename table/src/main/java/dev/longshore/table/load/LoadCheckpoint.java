package dev.longshore.table.load;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.SparkCheckpointReader;
import dev.longshore.core.stream.SparkCheckpointWriter;
import dev.longshore.table.commit.Table;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table's checkpoint, with the logs that a Spark query keeps for its batches. */
record LoadCheckpoint(SparkCheckpointReader reader, SparkCheckpointWriter writer) {
  private static final Logger LOG = LoggerFactory.getLogger(LoadCheckpoint.class);

  static LoadCheckpoint open(FileStoreFactory stores, Location directory) throws IOException {
    FileStore store = stores.openStore(directory);
    return new LoadCheckpoint(
        new SparkCheckpointReader(store, directory.resolve("sources/0/")),
        new SparkCheckpointWriter(store, directory));
  }

  long findPlannedBatchId() throws IOException {
    return reader.findPlannedBatchId().orElse(-1);
  }

  long findCommittedBatchId() throws IOException {
    return reader.findCommittedBatchId().orElse(-1);
  }

  /** Rejects every combination of table and checkpoint that would lose or repeat rows. */
  void validateTable(Table table) throws IOException {
    Optional<String> queryId = writer.readQueryId();
    if (!table.exists()) {
      if (findCommittedBatchId() >= 0) {
        throw createMismatchError(
            "%s has a checkpoint but no table. Restore the table, or delete the directory to load everything again.",
            table);
      }
    } else if (queryId.isEmpty()) {
      if (table.hasStreamingCommits()) {
        throw createMismatchError(
            "%s was written by a stream but has no checkpoint, so files could be loaded twice. Put _checkpoint back, or run `longshore recover` to rebuild it.",
            table);
      }
    } else {
      long tableBatchId = table.findLastBatchId(queryId.get()).orElse(-1);
      if (tableBatchId > findPlannedBatchId()) {
        throw reader.createSinkAheadError("The table " + table.getLocation(), tableBatchId);
      } else if (tableBatchId >= 0 && tableBatchId < findCommittedBatchId()) {
        LOG.warn(
            "{} has lost the batches after {}, as by a rollback. `longshore verify --rows` names their files.",
            table.getLocation(),
            tableBatchId);
      }
    }
  }

  private static CloudFilesException createMismatchError(String template, Table table) {
    return new CloudFilesException(
        ErrorCode.CF_TABLE_CHECKPOINT_MISMATCH, template.formatted(table.getLocation()));
  }
}
