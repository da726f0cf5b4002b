package dev.longshore.table.commit;

import dev.longshore.core.store.Location;
import dev.longshore.table.write.DataFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.sql.types.StructType;

/**
 * A table, which need not exist yet. Each method sees the commits that other writers made before
 * the call. Keep it open across batches, so that only new commits are read. Not thread-safe.
 */
public interface Table extends Closeable {
  TableFormat getFormat();

  /** Returns the root directory. */
  Location getLocation();

  boolean exists() throws IOException;

  /** Returns empty if the table does not exist, or is a Parquet sink without data files. */
  Optional<StructType> getSchema() throws IOException;

  /** Returns the columns by whose unchanged values the table is partitioned. */
  List<String> getPartitionColumns() throws IOException;

  /** Returns the last batch id of {@code queryId}; for a Parquet sink, that of any query. */
  OptionalLong findLastBatchId(String queryId) throws IOException;

  /** Returns whether any streaming query has committed a batch. */
  boolean hasStreamingCommits() throws IOException;

  /**
   * Validates that the table can take {@code columns}, and plans its creation or schema change.
   * Writes nothing.
   *
   * @param partitionBy the partition columns of a new table; for an existing table, either its own
   *     or none
   * @param allowsWidening whether to enable type widening where the table has no setting for it
   */
  PreparedWrite prepareWrite(StructType columns, List<String> partitionBy, boolean allowsWidening)
      throws IOException;

  /**
   * Commits the files, the batch id and the planned creation or schema change atomically. After an
   * {@code IOException} the outcome is unknown, so the files must be kept.
   *
   * @param write a result of this object's {@link #prepareWrite}
   * @param rewrites the files to remove, each with the copy of the rows that remain
   * @return false if the table already has {@code batchId} or a later one
   * @throws CommitConflictException if nothing was committed and the batch must be written again
   */
  boolean commitBatch(
      PreparedWrite write,
      String queryId,
      long batchId,
      List<DataFile> added,
      List<FileRewrite> rewrites)
      throws IOException;

  /** Throws unless {@link #commitBatch} may remove files. */
  void checkRewritable() throws IOException;

  /** Returns empty if the table does not exist. */
  Optional<TableSnapshot> readSnapshot() throws IOException;
}
