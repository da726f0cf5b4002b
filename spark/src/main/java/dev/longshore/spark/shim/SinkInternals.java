package dev.longshore.spark.shim;

import static java.util.Objects.requireNonNull;

import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.shim.SparkVersion;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.execution.streaming.sources.ForeachBatchSink;
import org.apache.spark.sql.execution.streaming.sources.WriteToMicroBatchDataSourceV1;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.types.StructType;

/** Inspects a streaming query's sink. Spark's public API exposes only its description. */
public final class SinkInternals {
  private static final String FILE_SINK =
      "org.apache.spark.sql.execution.streaming."
          + (SparkVersion.CURRENT.isAtLeast(4, 1) ? "sinks." : "")
          + "FileStreamSink";

  private static final DynamicMethod GET_SINK =
      DynamicMethod.ofMethod(SparkInternals.STREAMING_PACKAGE + "StreamExecution", "sink");
  private static final DynamicMethod GET_BASE_PATH =
      DynamicMethod.ofPrivateMethod(FILE_SINK, "basePath");
  private static final DynamicMethod GET_FILE_LOG =
      DynamicMethod.ofPrivateMethod(FILE_SINK, "fileLog");
  private static final DynamicMethod GET_LATEST_BATCH_ID =
      DynamicMethod.ofMethod(FILE_SINK + "Log", "getLatestBatchId");

  private static final DynamicMethod GET_LOGICAL_PLAN =
      DynamicMethod.ofMethod(SparkInternals.STREAMING_PACKAGE + "StreamExecution", "logicalPlan");

  /** A catalog table, and the columns that a query writes to it. */
  public record TableWrite(CatalogTable table, StructType columns) {}

  private SinkInternals() {}

  /**
   * Returns empty unless the query writes to a catalog table through Spark's file sink. Spark
   * builds the plan lazily and prepares the sources meanwhile, so call this only for a batch.
   */
  public static Optional<TableWrite> findFileTableWrite(StreamingQuery query) {
    Object plan = GET_LOGICAL_PLAN.invoke(query);
    return plan instanceof WriteToMicroBatchDataSourceV1 write && isFileSink(write.sink())
        ? ScalaCollections.toOptional(write.catalogTable())
            .map(table -> new TableWrite(table, write.query().schema()))
        : Optional.empty();
  }

  /** Returns the query that runs on this thread, whichever session started it. */
  public static StreamingQuery getCurrentQuery(SparkSession spark) {
    Map<UUID, ?> queries = spark.sharedState().activeStreamingQueries();
    UUID id =
        UUID.fromString(spark.sparkContext().getLocalProperty(ScanJobListener.QUERY_ID_PROPERTY));
    return (StreamingQuery) requireNonNull(queries.get(id));
  }

  /** Takes a result of {@link #getCurrentQuery}. */
  public static Object getSink(StreamingQuery query) {
    return GET_SINK.invoke(query);
  }

  public static boolean isForeachBatch(Object sink) {
    return sink instanceof ForeachBatchSink<?>;
  }

  /**
   * Whether the sink can skip a batch for a reason that {@link #findLastBatchId} does not show. A
   * V1 sink decides whether to run the batch's plan; for a V2 sink, Spark always runs it.
   */
  public static boolean canDropBatches(Object sink) {
    return sink instanceof Sink
        && !isFileSink(sink)
        && DeltaInternals.findSinkTable(sink).isEmpty();
  }

  /** Returns the path of a file sink or a Delta sink. */
  public static Optional<Path> findPath(Object sink) {
    return isFileSink(sink)
        ? Optional.of(GET_BASE_PATH.<Path>invoke(sink))
        : DeltaInternals.findSinkTable(sink).map(DeltaInternals.DeltaTable::path);
  }

  /** Returns the id up to which a file, Delta or Iceberg sink discards the query's batches. */
  public static OptionalLong findLastBatchId(SparkSession spark, Object sink, String queryId) {
    if (isFileSink(sink)) {
      scala.Option<Long> batchId = GET_LATEST_BATCH_ID.invoke(GET_FILE_LOG.invoke(sink));
      return batchId.isDefined() ? OptionalLong.of(batchId.get()) : OptionalLong.empty();
    } else if (IcebergInternals.isIcebergSink(sink)) {
      return IcebergInternals.findLastBatchId(sink, queryId);
    }
    return DeltaInternals.findSinkTable(sink)
        .map(table -> DeltaInternals.findTransactionVersion(spark, table, queryId))
        .orElse(OptionalLong.empty());
  }

  private static boolean isFileSink(Object sink) {
    return sink.getClass().getName().equals(FILE_SINK);
  }
}
