package dev.longshore.spark.sql;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.spark.shim.CatalogInternals;
import dev.longshore.spark.shim.PortableCommand;
import dev.longshore.spark.sql.syntax.CreateStreamingTable;
import dev.longshore.spark.sql.syntax.RefreshStreamingTable;
import dev.longshore.spark.sql.syntax.TableName;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** {@code CREATE OR REFRESH STREAMING TABLE} and {@code REFRESH STREAMING TABLE}. */
final class StreamingTableCommand extends PortableCommand.Action {
  /** By unqualified name. Starting a second query on a checkpoint would stop the first. */
  private static final Map<String, Lock> TABLE_LOCKS = new ConcurrentHashMap<>();

  private static final String STALE_WRITE_REASON =
      "another application replaced it during a refresh, so it may have duplicate rows";

  private final SparkSession spark;
  private final TableName name;
  private final boolean isFull;

  /** Null if the stored definition applies. */
  private final @Nullable StreamingTableDefinition newDefinition;

  private StreamingTableCommand(
      SparkSession spark,
      TableName name,
      boolean isFull,
      @Nullable StreamingTableDefinition newDefinition) {
    this.spark = spark;
    this.name = name;
    this.isFull = isFull;
    this.newDefinition = newDefinition;
  }

  static StreamingTableCommand ofCreate(
      SparkSession spark, CreateStreamingTable statement, StreamingTableDefinition definition) {
    return new StreamingTableCommand(spark, statement.table(), false, definition);
  }

  static StreamingTableCommand ofRefresh(SparkSession spark, RefreshStreamingTable statement) {
    return new StreamingTableCommand(spark, statement.table(), statement.isFull(), null);
  }

  @Override
  protected String getDescription() {
    return "REFRESH STREAMING TABLE " + name;
  }

  @Override
  protected StructType resolveResultSchema() {
    return StreamingTableUpdate.RESULT_SCHEMA;
  }

  @Override
  protected List<Row> runStatement() {
    String simpleName = name.parts().get(name.parts().size() - 1).toLowerCase(Locale.ROOT);
    Lock lock = TABLE_LOCKS.computeIfAbsent(simpleName, key -> new ReentrantLock());
    lock.lock();
    try {
      return RowErrors.callUnwrapped(this::refreshTable);
    } finally {
      lock.unlock();
    }
  }

  private List<Row> refreshTable() throws IOException, StreamingQueryException, TimeoutException {
    StreamingTable existing = null;
    StreamingTableDefinition definition = newDefinition;
    if (definition == null || SqlTable.find(spark, name).isPresent()) {
      existing = StreamingTable.open(spark, name);
      definition = definition == null ? existing.readDefinition() : definition;
    }
    StreamingTableDdl ddl =
        new StreamingTableDdl(
            openSession(definition),
            definition.parseStatement(spark.sessionState().sqlParser()),
            existing == null ? name : existing.getName());
    StreamingTable table =
        existing == null || isFull
            ? createTable(ddl, definition, existing)
            : alterTable(ddl, definition, existing);
    List<Row> result;
    try {
      result = new StreamingTableUpdate(ddl, table).runUpdate();
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      // A full refresh deletes this checkpoint, which can fail the query after it has written.
      checkNotReplaced(ddl, table, e);
      throw e;
    }
    checkNotReplaced(ddl, table, null);
    return result;
  }

  /** If the table was replaced, fails this refresh, and every later one that is not full. */
  private void checkNotReplaced(
      StreamingTableDdl ddl, StreamingTable table, @Nullable Exception cause) throws IOException {
    StreamingTable current = StreamingTable.open(spark, name);
    if (!current.stateId().equals(table.stateId())) {
      current.markStaleWrite();
      throw ddl.createFullRefreshError(STALE_WRITE_REASON, cause);
    }
  }

  /** Returns a session in which the query's names resolve as they did when it was defined. */
  private SparkSession openSession(StreamingTableDefinition definition) {
    if (definition.namespace().equals(StreamingTableDefinition.getCurrentNamespace(spark))) {
      return spark;
    }
    SparkSession session = CatalogInternals.cloneSession(spark);
    session.sql("USE " + definition.namespace());
    return session;
  }

  /** Analyzes the query first, so that a full refresh that cannot run empties nothing. */
  private StreamingTable createTable(
      StreamingTableDdl ddl, StreamingTableDefinition definition, @Nullable StreamingTable existing)
      throws IOException {
    CreateStreamingTable statement = ddl.statement();
    if (existing != null
        && "false".equalsIgnoreCase(existing.table().properties().get("pipelines.reset.allowed"))) {
      throw new CloudFilesException(
          ErrorCode.CF_SQL_INVALID_TARGET,
          "%s cannot be fully refreshed while its property pipelines.reset.allowed is false."
              .formatted(name));
    }
    try (TemporaryDirectory schemas = TemporaryDirectory.create()) {
      ddl.createTable(
          StreamingTableUpdate.analyzeQuery(ddl.spark(), statement, schemas.getLocation()).schema(),
          existing == null ? null : existing.table());
      StreamingTable table = StreamingTable.open(spark, name);
      table.writeDefinition(definition.toJson(statement));
      table.importSchemas(schemas.getLocation());
      table.writeLayout(StreamingTableLayout.of(statement));
      if (existing != null) {
        existing.deleteState(spark);
      }
      return table;
    }
  }

  private StreamingTable alterTable(
      StreamingTableDdl ddl, StreamingTableDefinition definition, StreamingTable table)
      throws IOException {
    CreateStreamingTable statement = ddl.statement();
    StreamingTableLayout layout = StreamingTableLayout.of(statement);
    StreamingTableLayout previous = table.readLayout().orElse(layout);
    if (newDefinition != null) {
      // A valid definition is stored even if it needs a full refresh, which then uses it.
      try (TemporaryDirectory schemas = TemporaryDirectory.create()) {
        boolean isCompatible = previous.findIncompatibleChange(layout).isEmpty();
        StreamingTableUpdate.analyzeQuery(
            ddl.spark(),
            statement,
            isCompatible ? table.getSchemaDirectory() : schemas.getLocation());
      }
      table.writeDefinition(definition.toJson(statement));
    }
    if (table.hasStaleWrite()) {
      throw ddl.createFullRefreshError(STALE_WRITE_REASON, null);
    } else if (!table.hasCheckpoint() && !spark.table(table.getName().toSql()).isEmpty()) {
      throw ddl.createFullRefreshError(
          "it has rows, but its checkpoint %s is missing".formatted(table.getCheckpointLocation()),
          null);
    }
    ddl.alterTable(table, previous);
    table.writeLayout(layout);
    return StreamingTable.open(spark, name);
  }
}
