package dev.longshore.cli.adopt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.stream.StreamOffset;
import java.io.IOException;
import java.util.UUID;

/**
 * Assigns the new checkpoint's query and batch ids. Sinks skip batch ids that they have already
 * committed.
 */
sealed interface BatchIdStrategy {
  /** The id of the last batch that counts as committed; -1 for none. */
  long getLastBatchId();

  /**
   * Writes Spark's offset and commit logs for the {@code committed} and {@code planned} offsets.
   */
  void writeBatchLogs(CheckpointWriter checkpoint, StreamOffset committed, StreamOffset planned)
      throws IOException;

  /** Returns the content of the {@code metadata} file, which holds the query id. */
  byte[] getQueryMetadata() throws IOException;

  /**
   * Keeps the query id and state. An uncommitted batch keeps its id and files, so the sink
   * deduplicates its replay.
   */
  record SameQuery(PreviousQuery old) implements BatchIdStrategy {
    @Override
    public long getLastBatchId() {
      return old.committedBatch();
    }

    @Override
    public void writeBatchLogs(
        CheckpointWriter checkpoint, StreamOffset committed, StreamOffset planned)
        throws IOException {
      if (getLastBatchId() >= 0) {
        checkpoint.writeCommittedBatch(
            getLastBatchId(),
            old.readBatchMetadata(getLastBatchId()),
            committed,
            old.readFile("commits/" + getLastBatchId()));
      }
      if (old.hasUncommittedBatch()) {
        checkpoint.writePlannedBatch(
            old.plannedBatch(), old.readBatchMetadata(old.plannedBatch()), planned);
      }
      checkpoint.copyDirectory(
          old.getStore(), old.log().getCheckpointLocation().resolve("state/").key(), "state/");
    }

    @Override
    public byte[] getQueryMetadata() throws IOException {
      return old.readFile("metadata");
    }
  }

  /** Another query, without state. */
  record NewQuery(long lastBatch) implements BatchIdStrategy {
    @Override
    public long getLastBatchId() {
      return lastBatch;
    }

    @Override
    public void writeBatchLogs(
        CheckpointWriter checkpoint, StreamOffset committed, StreamOffset planned)
        throws IOException {
      if (lastBatch >= 0) {
        checkpoint.writeCommittedBatch(
            lastBatch,
            "{\"batchWatermarkMs\":0,\"batchTimestampMs\":0,\"conf\":{}}",
            committed,
            "v1\n{\"nextBatchWatermarkMs\":0}".getBytes(UTF_8));
      }
    }

    @Override
    public byte[] getQueryMetadata() {
      return ("{\"id\":\"" + UUID.randomUUID() + "\"}").getBytes(UTF_8);
    }
  }
}
