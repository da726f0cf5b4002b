package dev.longshore.spark.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.Futures;
import dev.longshore.core.stream.SparkCheckpointReader;
import dev.longshore.spark.scan.ScanContext;
import dev.longshore.spark.shim.DeltaInternals;
import dev.longshore.spark.shim.ScanJobListener;
import java.io.Closeable;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Detects two ways in which a {@code foreachBatch} function loses a batch that it has read: it
 * catches the failure of a job, or Delta ignores its write because of {@code txnVersion}.
 */
public final class ForeachBatchGuard implements Closeable {
  private static final String BATCH_ID_PROPERTY = "streaming.sql.batchId";
  private static final Set<ForeachBatchGuard> ACTIVE_GUARDS = ConcurrentHashMap.newKeySet();

  private final String queryId;
  private final SparkCheckpointReader checkpoint;
  private final ScanJobListener jobs;
  private final Set<TransactionId> verifiedTransactions = ConcurrentHashMap.newKeySet();
  private volatile @Nullable MicroBatch batch;

  private record TransactionId(Path table, String appId) {}

  ForeachBatchGuard(ScanContext context, String queryId, SparkCheckpointReader checkpoint) {
    this.queryId = queryId;
    this.checkpoint = checkpoint;
    this.jobs = new ScanJobListener(context.spark(), queryId, context.getScanName());
    ACTIVE_GUARDS.add(this);
  }

  void startBatch(MicroBatch next) {
    batch = next;
  }

  /** Call it after the function has returned, and before the ledger evaluates the commit. */
  void finishBatch() throws IOException {
    MicroBatch finished = batch;
    batch = null;
    if (finished != null) {
      jobs.pollFailure().ifPresent(finished::reportFailure);
    }
  }

  /** Throws if the plan, in a guarded function, is a write that Delta would wrongly ignore. */
  public static void checkWrite(SparkSession spark, LogicalPlan node) {
    String currentQueryId =
        spark.sparkContext().getLocalProperty(ScanJobListener.QUERY_ID_PROPERTY);
    for (ForeachBatchGuard guard : ACTIVE_GUARDS) {
      if (guard.queryId.equals(currentQueryId)) {
        DeltaInternals.findWrite(node).ifPresent(write -> guard.checkTransaction(spark, write));
      }
    }
  }

  private void checkTransaction(SparkSession spark, DeltaInternals.DeltaWrite write) {
    MicroBatch current = batch;
    String appId = write.options().get("txnAppId");
    String version = write.options().get("txnVersion");
    if (current == null
        || appId == null
        || version == null
        || !version.equals(spark.sparkContext().getLocalProperty(BATCH_ID_PROPERTY))) {
      return;
    }
    TransactionId id = new TransactionId(write.table().path(), appId);
    if (verifiedTransactions.contains(id)) {
      return;
    }
    long batchId = Long.parseLong(version);
    long tableBatchId =
        DeltaInternals.findTransactionVersion(spark, write.table(), appId).orElse(-1);
    if (tableBatchId > batchId
        || (tableBatchId == batchId && !Futures.callUnchecked(() -> isOwnCommit(current)))) {
      CloudFilesException error =
          checkpoint.createSinkAheadError(
              "Delta table %s, for txnAppId %s,".formatted(id.table(), appId), tableBatchId);
      recordConflict(current, error);
      throw error;
    }
    verifiedTransactions.add(id);
  }

  /** A table that holds the id of a replayed batch got it from this checkpoint, unless marked. */
  private boolean isOwnCommit(MicroBatch current) throws IOException {
    return current.isReplay()
        && checkpoint
            .store()
            .readFile(getConflictMarkerKey())
            .filter(content -> new String(content, UTF_8).equals(current.getEnd().toJson()))
            .isEmpty();
  }

  /** Spark has logged the batch already, so the next run replays it and needs this marker. */
  private void recordConflict(MicroBatch current, CloudFilesException error) {
    try {
      checkpoint
          .store()
          .replaceFile(getConflictMarkerKey(), current.getEnd().toJson().getBytes(UTF_8));
    } catch (IOException e) {
      error.addSuppressed(e);
    }
    current.reportFailure(error);
  }

  private String getConflictMarkerKey() {
    return checkpoint.sourceDirectory().resolve("conflicting-batch").key();
  }

  @Override
  public void close() {
    ACTIVE_GUARDS.remove(this);
    jobs.close();
  }
}
