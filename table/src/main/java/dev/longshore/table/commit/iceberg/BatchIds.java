package dev.longshore.table.commit.iceberg;

import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Records a batch id in the snapshot's summary, as Spark's sink does, and in a table property,
 * which outlives the expiry of that snapshot.
 */
final class BatchIds {
  private static final String QUERY_ID = "spark.sql.streaming.queryId";
  private static final String BATCH_ID = "spark.sql.streaming.epochId";
  private static final String PROPERTY_PREFIX = "longshore.last-batch-id.";

  private BatchIds() {}

  static void commitWithBatchId(
      Transaction transaction, SnapshotUpdate<?> update, String queryId, long batchId) {
    update.set(QUERY_ID, queryId);
    update.set(BATCH_ID, Long.toString(batchId));
    update.commit();
    transaction.updateProperties().set(PROPERTY_PREFIX + queryId, Long.toString(batchId)).commit();
  }

  static OptionalLong findLastBatchId(TableMetadata metadata, String queryId) {
    boolean hasExpiredAncestors = false;
    for (Snapshot snapshot : listAncestors(metadata)) {
      if (queryId.equals(snapshot.summary().get(QUERY_ID))) {
        return OptionalLong.of(
            Long.parseLong(Objects.requireNonNull(snapshot.summary().get(BATCH_ID))));
      }
      hasExpiredAncestors = snapshot.parentId() != null;
    }
    // If the whole history lacks the query, the property is left from before a rollback.
    String stored = metadata.properties().get(PROPERTY_PREFIX + queryId);
    return hasExpiredAncestors && stored != null
        ? OptionalLong.of(Long.parseLong(stored))
        : OptionalLong.empty();
  }

  static boolean hasAnyBatch(TableMetadata metadata) {
    for (Snapshot snapshot : listAncestors(metadata)) {
      if (snapshot.summary().containsKey(QUERY_ID)) {
        return true;
      }
    }
    return metadata.properties().keySet().stream().anyMatch(key -> key.startsWith(PROPERTY_PREFIX));
  }

  private static Iterable<Snapshot> listAncestors(TableMetadata metadata) {
    Snapshot current = metadata.currentSnapshot();
    return current == null
        ? List.of()
        : SnapshotUtil.ancestorsOf(current.snapshotId(), metadata::snapshot);
  }
}
