package dev.longshore.spark.sql;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.Location;
import dev.longshore.spark.SchemaRestarts;
import dev.longshore.spark.shim.CatalogInternals;
import dev.longshore.spark.shim.SparkInternals;
import dev.longshore.spark.shim.StreamWriters;
import dev.longshore.spark.sql.syntax.CreateStreamingTable;
import dev.longshore.spark.sql.syntax.Expectation;
import dev.longshore.spark.sql.syntax.SqlText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.StreamingQueryProgress;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a streaming table's query on what has arrived, and restarts it after each schema change. */
final class StreamingTableUpdate {
  static final StructType RESULT_SCHEMA =
      new StructType()
          .add("expectation", DataTypes.StringType)
          .add("failed_row_count", DataTypes.LongType);

  private static final Logger LOG = LoggerFactory.getLogger(StreamingTableUpdate.class);

  /** Spark keeps the progress of the last 100 batches, so this interval misses none. */
  private static final long PROGRESS_POLL_MILLIS = 500;

  private final StreamingTableDdl ddl;
  private final StreamingTable table;
  private final List<Expectation> expectations;
  private final Map<Long, Row> violationCountsByBatch = new HashMap<>();

  StreamingTableUpdate(StreamingTableDdl ddl, StreamingTable table) {
    this.ddl = ddl;
    this.table = table;
    this.expectations = ddl.statement().expectations();
  }

  static Dataset<Row> analyzeQuery(
      SparkSession spark, CreateStreamingTable statement, Location schemaDirectory) {
    String query = statement.query().toSql(schemaDirectory.toString());
    // Unlike sql(), this runs no command.
    Dataset<Row> rows =
        SparkInternals.createDataFrame(spark, CatalogInternals.parseQuery(spark, query));
    if (!rows.isStreaming()) {
      throw new CloudFilesException(
          ErrorCode.CF_STREAMING_TABLE_INVALID_QUERY,
          "The query of %s reads no stream. Write STREAM before read_files(...) or a table's name."
              .formatted(statement.table()));
    }
    return rows;
  }

  /** Returns a row of {@link #RESULT_SCHEMA} for each expectation. */
  List<Row> runUpdate() throws StreamingQueryException, TimeoutException {
    try {
      SchemaRestarts.run(() -> awaitQuery(startQuery()));
    } finally {
      ddl.spark().catalog().refreshTable(table.getName().toSql());
    }
    return expectations.stream().map(this::reportViolations).toList();
  }

  private StreamingQuery startQuery() throws TimeoutException {
    Dataset<Row> rows = analyzeQuery(ddl.spark(), ddl.statement(), table.getSchemaDirectory());
    StructType schema = ddl.evolveSchema(rows.schema(), table.table());
    rows = new RowConverter("''").convertRows(rows, schema);
    if (table.table().delta() == null) {
      rows = addAbsentColumns(rows, schema);
    }
    rows =
        Expectations.enforceActions(Expectations.countViolations(rows, expectations), expectations);
    try {
      return startWriter(rows, "append");
    } catch (Exception appendError) { // Spark throws checked exceptions without declaring them.
      if (appendError instanceof AnalysisException) {
        // An aggregation without a watermark has no final rows, so each update replaces them all.
        try {
          return startWriter(rows, "complete");
        } catch (Exception completeError) {
          appendError.addSuppressed(completeError);
        }
      }
      throw appendError;
    }
  }

  /** Only Delta's sink fills them itself, with defaults and generated values. */
  private static Dataset<Row> addAbsentColumns(Dataset<Row> rows, StructType schema) {
    return rows.selectExpr(
        Stream.of(schema.fields())
            .map(field ->
                RowConverter.findField(rows.schema(), field.name()).isPresent()
                    ? SqlText.quoteName(field.name())
                    : RowConverter.toNullSql(field.dataType())
                        + " AS "
                        + SqlText.quoteName(field.name()))
            .toArray(String[]::new));
  }

  private StreamingQuery startWriter(Dataset<Row> rows, String outputMode) throws TimeoutException {
    return StreamWriters.startAvailableNow(
        rows,
        outputMode,
        table.table().getProvider(),
        table.getCheckpointLocation().toString(),
        table.getName().toSql());
  }

  /** Collects the metrics of {@code query} until it ends. The caller handles its failure. */
  private StreamingQuery awaitQuery(StreamingQuery query) throws TimeoutException {
    try {
      while (!query.awaitTermination(PROGRESS_POLL_MILLIS)) {
        collectMetrics(query);
      }
    } catch (StreamingQueryException e) {
      LOG.debug("The query of {} has failed", table.getName(), e);
    } finally {
      // The query is still running if this thread was interrupted.
      if (query.isActive()) {
        query.stop();
      }
    }
    collectMetrics(query);
    return query;
  }

  private void collectMetrics(StreamingQuery query) {
    for (StreamingQueryProgress progress : query.recentProgress()) {
      Row counts = progress.observedMetrics().get(Expectations.METRIC_NAME);
      if (counts != null) {
        violationCountsByBatch.putIfAbsent(progress.batchId(), counts);
      }
    }
  }

  private Row reportViolations(Expectation expectation) {
    int index = expectations.indexOf(expectation);
    long rowCount =
        violationCountsByBatch.values().stream().mapToLong(counts -> counts.getLong(index)).sum();
    if (rowCount > 0) {
      LOG.warn(
          "{} rows for {} violate the expectation {}, and were {}",
          rowCount,
          table.getName(),
          expectation.name(),
          expectation.action() == Expectation.Action.DROP_ROW ? "dropped" : "kept");
    }
    return RowFactory.create(expectation.name(), rowCount);
  }
}
