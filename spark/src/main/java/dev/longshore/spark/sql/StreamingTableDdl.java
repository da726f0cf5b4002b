package dev.longshore.spark.sql;

import static dev.longshore.spark.sql.syntax.SqlText.quoteName;
import static dev.longshore.spark.sql.syntax.SqlText.quoteString;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.spark.shim.DeltaMetadata;
import dev.longshore.spark.sql.syntax.CreateStreamingTable;
import dev.longshore.spark.sql.syntax.SqlText;
import dev.longshore.spark.sql.syntax.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Creates and alters a streaming table through Spark's own statements. */
record StreamingTableDdl(SparkSession spark, CreateStreamingTable statement, TableName name) {
  /** The formats that have {@code CREATE OR REPLACE TABLE}. */
  private static final Set<String> REPLACEABLE_PROVIDERS = Set.of("delta", "iceberg");

  /** Creates an empty table with new state, in place of {@code existing}. */
  void createTable(StructType querySchema, @Nullable SqlTable existing) {
    List<String> columns = new ArrayList<>(statement.columns().values());
    Stream.of(querySchema.fields())
        .filter(field -> !isDeclared(field.name()))
        .forEach(field ->
            columns.add(quoteName(field.name()) + " " + RowConverter.toTypeSql(field.dataType())));
    Map<String, String> properties = new TreeMap<>(statement.properties());
    properties.put(StreamingTable.STATE_ID_PROPERTY, UUID.randomUUID().toString());
    String provider = chooseProvider(existing);
    boolean isReplaced =
        existing != null
            && provider.equalsIgnoreCase(existing.getProvider())
            && REPLACEABLE_PROVIDERS.contains(provider);
    if (existing != null && !isReplaced) {
      if (existing.delta() == null) {
        // Dropping an external table would keep its files.
        spark.sql("TRUNCATE TABLE " + name.toSql());
      }
      spark.sql("DROP TABLE " + name.toSql());
    }
    String comment = statement.comment();
    spark.sql(
        "CREATE %sTABLE %s (%s) USING %s %s %s TBLPROPERTIES %s"
            .formatted(
                isReplaced ? "OR REPLACE " : "",
                name.toSql(),
                String.join(", ", columns),
                provider,
                String.join(" ", statement.layoutClauses()),
                comment == null ? "" : "COMMENT " + quoteString(comment),
                CreateStreamingTable.formatProperties(properties)));
  }

  private String chooseProvider(@Nullable SqlTable existing) {
    if (statement.provider() != null) {
      return statement.provider();
    } else if (existing != null) {
      return existing.getProvider().toLowerCase(Locale.ROOT);
    }
    return DeltaMetadata.isDeltaEnabled(spark)
        ? "delta"
        : spark.conf().get("spark.sql.sources.default");
  }

  /** Applies a changed definition. Every step can be repeated after a crash. */
  void alterTable(StreamingTable table, StreamingTableLayout previous) {
    StreamingTableLayout layout = StreamingTableLayout.of(statement);
    String change = previous.findIncompatibleChange(layout).orElse(null);
    if (change != null) {
      throw createFullRefreshError(change, null);
    } else if (!chooseProvider(table.table()).equalsIgnoreCase(table.table().getProvider())) {
      throw createFullRefreshError("its format has changed", null);
    }
    StructType schema = readSchema();
    statement
        .columns()
        .forEach((column, definition) -> {
          if (RowConverter.findField(schema, column).isEmpty()) {
            runAlterTable("ADD COLUMNS (" + definition + ")");
          }
        });
    if (!table.table().properties().entrySet().containsAll(statement.properties().entrySet())) {
      runAlterTable(
          "SET TBLPROPERTIES " + CreateStreamingTable.formatProperties(statement.properties()));
    }
    String removedKeys =
        previous.propertyKeys().stream()
            .filter(key -> !layout.propertyKeys().contains(key))
            .map(SqlText::quoteString)
            .collect(Collectors.joining(", "));
    if (!removedKeys.isEmpty()) {
      runAlterTable("UNSET TBLPROPERTIES IF EXISTS (" + removedKeys + ")");
    }
    if (!previous.comment().equals(layout.comment())) {
      spark.sql("COMMENT ON TABLE %s IS %s".formatted(name.toSql(), quoteString(layout.comment())));
    }
  }

  /** Adds the query's new fields, widens undeclared columns, and returns the table's schema. */
  StructType evolveSchema(StructType querySchema, SqlTable table) {
    List<String> newFields = new ArrayList<>();
    for (SchemaDifference field : SchemaDifference.listDifferences(querySchema, readSchema())) {
      DataType tableType = field.tableType();
      if (tableType == null) {
        newFields.add(field.path().toSql() + " " + RowConverter.toTypeSql(field.rowType()));
      } else if (!isDeclared(field.path().parts().get(0)) && !isWider(tableType, field.rowType())) {
        widenField(field, tableType, table);
      }
    }
    if (!newFields.isEmpty()) {
      String columns = String.join(", ", newFields);
      alterSchema("its query has the new fields " + columns, "ADD COLUMNS (" + columns + ")");
    }
    return readSchema();
  }

  private void widenField(SchemaDifference field, DataType tableType, SqlTable table) {
    String type = RowConverter.toTypeSql(field.rowType());
    String change = "%s has changed from %s to %s".formatted(field.path(), tableType.sql(), type);
    if (!isWider(field.rowType(), tableType)) {
      throw createFullRefreshError(change, null);
    } else if (table.delta() != null
        && !table.properties().containsKey("delta.enableTypeWidening")) {
      alterSchema(change, "SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')");
    }
    alterSchema(change, "ALTER COLUMN %s TYPE %s".formatted(field.path().toSql(), type));
  }

  private static boolean isWider(DataType type, DataType other) {
    return !(type instanceof StringType) && Cast.canUpCast(other, type);
  }

  private void alterSchema(String change, String clause) {
    try {
      runAlterTable(clause);
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      if (e instanceof AnalysisException) {
        throw createFullRefreshError(change + ", which its format cannot apply in place", e);
      }
      throw e;
    }
  }

  private void runAlterTable(String clause) {
    spark.sql("ALTER TABLE " + name.toSql() + " " + clause);
  }

  private StructType readSchema() {
    return spark.table(name.toSql()).schema();
  }

  private boolean isDeclared(String column) {
    return statement.columns().keySet().stream().anyMatch(column::equalsIgnoreCase);
  }

  CloudFilesException createFullRefreshError(String change, @Nullable Exception cause) {
    return new CloudFilesException(
        ErrorCode.CF_STREAMING_TABLE_NEEDS_FULL_REFRESH,
        ("Cannot refresh %1$s incrementally: %2$s. Undo the change, or run REFRESH STREAMING TABLE"
                + " %1$s FULL, which empties the table and reads its sources again.")
            .formatted(name, change),
        cause);
  }
}
