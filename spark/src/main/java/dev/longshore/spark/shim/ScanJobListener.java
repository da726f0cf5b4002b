package dev.longshore.spark.shim;

import dev.longshore.core.Futures;
import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.ScalaCollections;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.JobFailed;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the latest job of a streaming query whose lineage includes a scan. Such a job can fail
 * after the scan's own tasks have succeeded, behind a shuffle or a cache.
 */
public final class ScanJobListener extends SparkListener implements Closeable {
  public static final String QUERY_ID_PROPERTY = "sql.streaming.queryId";
  private static final long EVENT_TIMEOUT_MILLIS = 10_000;

  private static final DynamicMethod GET_STAGES =
      DynamicMethod.ofMethod(SparkListenerJobStart.class.getName(), "stageInfos");
  private static final DynamicMethod GET_RDDS =
      DynamicMethod.ofMethod(StageInfo.class.getName(), "rddInfos");

  private final SparkContext context;
  private final String queryId;
  private final String scanName;
  private volatile @Nullable Job latestJob;

  private record Job(int id, CompletableFuture<Optional<Exception>> failure) {}

  /** Its delivery shows that all earlier events were delivered. */
  private record FlushEvent(ScanJobListener listener, CompletableFuture<Boolean> isDelivered)
      implements SparkListenerEvent {
    @Override
    public boolean logEvent() {
      return false;
    }
  }

  /** Starts listening. {@code scanName} is the short name of the scan's file format. */
  public ScanJobListener(SparkSession spark, String queryId, String scanName) {
    this.context = spark.sparkContext();
    this.queryId = queryId;
    this.scanName = scanName;
    // In the shared queue, a slow listener of the user's would delay every batch.
    context.listenerBus().addToQueue(this, "longshore");
  }

  @Override
  public void onJobStart(SparkListenerJobStart event) {
    Properties properties = event.properties();
    if (properties != null
        && queryId.equals(properties.getProperty(QUERY_ID_PROPERTY))
        && dependsOnScan(event)) {
      latestJob = new Job(event.jobId(), new CompletableFuture<>());
    }
  }

  private boolean dependsOnScan(SparkListenerJobStart event) {
    return ScalaCollections.<StageInfo>toList(GET_STAGES.invoke(event)).stream()
        .flatMap(stage -> ScalaCollections.<RDDInfo>toList(GET_RDDS.invoke(stage)).stream())
        .anyMatch(rdd -> rdd.scope().isDefined() && rdd.scope().get().name().contains(scanName));
  }

  @Override
  public void onJobEnd(SparkListenerJobEnd event) {
    Job job = latestJob;
    if (job != null && job.id() == event.jobId()) {
      // Adaptive execution cancels jobs whose result it no longer needs.
      String cancellation = "Job " + job.id() + " cancelled";
      job.failure()
          .complete(
              event.jobResult() instanceof JobFailed failed
                      && !String.valueOf(failed.exception().getMessage()).contains(cancellation)
                  ? Optional.of(failed.exception())
                  : Optional.empty());
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Every listener receives every event.
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof FlushEvent flush && flush.listener() == this) {
      flush.isDelivered().complete(true);
    }
  }

  /** Returns the failure of the latest job since the previous call, if that job failed. */
  public Optional<Exception> pollFailure() throws IOException {
    FlushEvent flush = new FlushEvent(this, new CompletableFuture<>());
    context.listenerBus().post(flush);
    Futures.awaitCompletion(flush.isDelivered(), EVENT_TIMEOUT_MILLIS);
    Job job = latestJob;
    // Spark notifies a job's caller before it posts the end event.
    boolean hasEnded = job != null && Futures.awaitCompletion(job.failure(), EVENT_TIMEOUT_MILLIS);
    latestJob = null;
    return job != null && hasEnded ? job.failure().join() : Optional.empty();
  }

  @Override
  public void close() {
    context.removeSparkListener(this);
  }
}
