package dev.longshore.core.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes a checkpoint's {@code metadata}, {@code offsets} and {@code commits} as Spark does for a
 * query with one source, so that Spark and another engine can take turns on the checkpoint.
 */
public record SparkCheckpointWriter(FileStore store, Location checkpoint) {
  /** Spark's default for {@code spark.sql.streaming.minBatchesToRetain}. */
  private static final int RETAINED_BATCHES = 100;

  private static final Pattern QUERY_ID = Pattern.compile("\"id\"\\s*:\\s*\"([^\"]+)\"");

  public Optional<String> readQueryId() throws IOException {
    Location file = checkpoint.resolve("metadata");
    Optional<byte[]> content = store.readFile(file.key());
    if (content.isEmpty()) {
      return Optional.empty();
    }
    Matcher id = QUERY_ID.matcher(new String(content.get(), UTF_8));
    if (!id.find()) {
      throw new CloudFilesException(
          ErrorCode.CF_CHECKPOINT_DAMAGED,
          "Cannot use the checkpoint file %s: it holds no query id. Restore the whole checkpoint from a backup."
              .formatted(file));
    }
    return Optional.of(id.group(1));
  }

  /** Assigns a query id unless the checkpoint has one, and returns the id in effect. */
  public String createQueryId() throws IOException {
    store.createFile(
        checkpoint.resolve("metadata").key(),
        ("{\"id\":\"" + UUID.randomUUID() + "\"}").getBytes(UTF_8));
    return readQueryId().orElseThrow();
  }

  public void writeOffset(long batchId, StreamOffset end, long time) throws IOException {
    createLogFile(
        "offsets/" + batchId,
        "v1\n{\"batchWatermarkMs\":0,\"batchTimestampMs\":"
            + time
            + ",\"conf\":{}}\n"
            + end.toJson());
  }

  public void writeCommit(long batchId) throws IOException {
    createLogFile("commits/" + batchId, "v1\n{\"nextBatchWatermarkMs\":0}");
    if (batchId >= RETAINED_BATCHES && batchId % 10 == 0) {
      deleteBatchesBefore("offsets/", batchId - RETAINED_BATCHES);
      deleteBatchesBefore("commits/", batchId - RETAINED_BATCHES);
    }
  }

  private void createLogFile(String name, String content) throws IOException {
    Location file = checkpoint.resolve(name);
    byte[] bytes = content.getBytes(UTF_8);
    // A request that the store retried may conflict with its own first attempt.
    if (!store.createFile(file.key(), bytes)
        && store.readFile(file.key()).filter(stored -> Arrays.equals(stored, bytes)).isEmpty()) {
      throw new CloudFilesException(
          ErrorCode.CF_METADATA_FILE_CONCURRENTLY_USED,
          "Another driver has written %s. Stop one of the two.".formatted(file));
    }
  }

  private void deleteBatchesBefore(String directory, long batchId) throws IOException {
    for (FileInfo file : store.listChildren(checkpoint.resolve(directory).key()).files()) {
      // Hadoop's local file system adds a hidden checksum file for each of Spark's.
      String id = Keys.getName(file.key()).replaceFirst("^\\.(\\d+)\\.crc$", "$1");
      if (id.matches("\\d{1,18}") && Long.parseLong(id) < batchId) {
        store.deleteFile(file.key());
      }
    }
  }
}
