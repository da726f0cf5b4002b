package dev.longshore.spark.shim;

import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.Reflection;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.types.StructType;

/**
 * What Delta Lake's catalog interface hides of a table.
 *
 * @param creationId changes when the table is recreated, and also when it is replaced
 * @param schema with the metadata of generated and identity columns
 */
public record DeltaMetadata(DeltaInternals.DeltaTable table, String creationId, StructType schema) {
  private static final String PACKAGE = "org.apache.spark.sql.delta.";
  private static final String TABLE = "catalog.DeltaTableV2";

  private static final DynamicMethod GET_PATH = declareMethod(TABLE, "path");
  private static final DynamicMethod GET_CATALOG_TABLE = declareMethod(TABLE, "catalogTable");
  private static final DynamicMethod GET_SNAPSHOT = declareMethod(TABLE, "initialSnapshot");
  private static final DynamicMethod GET_METADATA = declareMethod("Snapshot", "metadata");
  private static final DynamicMethod GET_ID = declareMethod("actions.Metadata", "id");
  private static final DynamicMethod GET_CREATION_TIME =
      declareMethod("actions.Metadata", "createdTime");
  private static final DynamicMethod GET_SCHEMA = declareMethod("actions.Metadata", "schema");

  private static DynamicMethod declareMethod(String className, String name) {
    return DynamicMethod.ofMethod(PACKAGE + className, name)
        .onlyIf(() -> Reflection.findClass(PACKAGE + TABLE).isPresent());
  }

  /** Returns empty for a table of another format. */
  public static Optional<DeltaMetadata> read(Table table) {
    if (!table.getClass().getName().equals(PACKAGE + TABLE)) {
      return Optional.empty();
    }
    Object metadata = GET_METADATA.invoke(GET_SNAPSHOT.invoke(table));
    scala.Option<Object> creationTime = GET_CREATION_TIME.invoke(metadata);
    return Optional.of(
        new DeltaMetadata(
            new DeltaInternals.DeltaTable(GET_PATH.invoke(table), GET_CATALOG_TABLE.invoke(table)),
            GET_ID.<String>invoke(metadata)
                + "-"
                + (creationTime.isEmpty() ? 0 : creationTime.get()),
            GET_SCHEMA.invoke(metadata)));
  }

  /** Whether the session has Delta's SQL extension. */
  public static boolean isDeltaEnabled(SparkSession spark) {
    return CatalogInternals.parsePlan(spark, "DESCRIBE DETAIL t")
        .getClass()
        .getName()
        .startsWith(PACKAGE);
  }
}
