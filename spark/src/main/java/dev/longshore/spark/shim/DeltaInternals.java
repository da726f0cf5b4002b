package dev.longshore.spark.shim;

import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.Reflection;
import dev.longshore.format.shim.ScalaCollections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Reads Delta Lake's transaction ids. Delta is optional, and has no public API for them. */
public final class DeltaInternals {
  private static final String PACKAGE = "org.apache.spark.sql.delta.";
  private static final String SINK = "sources.DeltaSink";
  private static final String TABLE = "catalog.DeltaTableV2";

  private static final DynamicMethod GET_SINK_PATH = declareMethod(SINK, "path");
  private static final DynamicMethod GET_SINK_TABLE = declareMethod(SINK, "catalogTable");
  private static final DynamicMethod GET_TABLE_PATH = declareMethod(TABLE, "path");
  private static final DynamicMethod GET_TABLE_ENTRY = declareMethod(TABLE, "catalogTable");
  private static final DynamicMethod GET_LOG_BY_PATH =
      declareMethod("DeltaLog$", "forTable", SparkSession.class, Path.class);
  private static final DynamicMethod GET_LOG_BY_TABLE =
      declareMethod("DeltaLog$", "forTable", SparkSession.class, CatalogTable.class);
  private static final DynamicMethod UPDATE_SNAPSHOT =
      declareMethod("DeltaLog", "update", boolean.class, scala.Option.class, scala.Option.class)
          .withMinArgumentCount(2);
  private static final DynamicMethod GET_VERSION = declareMethod("Snapshot", "version");
  private static final DynamicMethod GET_CHECKSUM = declareMethod("Snapshot", "checksumOpt");
  private static final DynamicMethod GET_TRANSACTIONS =
      declareMethod("Snapshot", "setTransactions");
  private static final DynamicMethod GET_CHECKSUM_TRANSACTIONS =
      declareMethod("VersionChecksum", "setTransactions");
  private static final DynamicMethod GET_APP_ID = declareMethod("actions.SetTransaction", "appId");
  private static final DynamicMethod GET_TRANSACTION_VERSION =
      declareMethod("actions.SetTransaction", "version");

  private DeltaInternals() {}

  /** A Delta table, with its catalog entry if it was addressed by name. */
  public record DeltaTable(Path path, scala.Option<CatalogTable> catalogTable) {}

  /** A batch write to a Delta table, and the options of its writer. */
  public record DeltaWrite(DeltaTable table, Map<String, String> options) {}

  private static DynamicMethod declareMethod(String className, String name, Class<?>... types) {
    return DynamicMethod.ofMethod(PACKAGE + className, name, types)
        .onlyIf(() -> Reflection.findClass(PACKAGE + SINK).isPresent());
  }

  private static boolean isInstance(Object value, String className) {
    return value.getClass().getName().equals(PACKAGE + className);
  }

  /** Returns empty for another sink, and for a Delta release whose sink exposes no table. */
  static Optional<DeltaTable> findSinkTable(Object sink) {
    return isInstance(sink, SINK) && GET_SINK_PATH.isPresent() && GET_SINK_TABLE.isPresent()
        ? Optional.of(new DeltaTable(GET_SINK_PATH.invoke(sink), GET_SINK_TABLE.invoke(sink)))
        : Optional.empty();
  }

  /** Recognizes the plans of {@code save} and of an appending {@code saveAsTable}. */
  public static Optional<DeltaWrite> findWrite(LogicalPlan node) {
    if (node instanceof SaveIntoDataSourceCommand save
        && isInstance(save.dataSource(), "sources.DeltaDataSource")) {
      Map<String, String> options = toCaseInsensitiveMap(save.options());
      return Optional.ofNullable(options.get("path"))
          .map(path ->
              new DeltaWrite(new DeltaTable(new Path(path), scala.Option.empty()), options));
    } else if (node instanceof AppendData append
        && append.table() instanceof DataSourceV2Relation relation
        && isInstance(relation.table(), TABLE)) {
      DeltaTable table =
          new DeltaTable(
              GET_TABLE_PATH.invoke(relation.table()), GET_TABLE_ENTRY.invoke(relation.table()));
      return Optional.of(new DeltaWrite(table, toCaseInsensitiveMap(append.writeOptions())));
    }
    return Optional.empty();
  }

  private static Map<String, String> toCaseInsensitiveMap(
      scala.collection.immutable.Map<String, String> options) {
    Map<String, String> map = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    map.putAll(ScalaCollections.toMap(options));
    return map;
  }

  /** Returns the latest version that {@code appId} has committed to the table. */
  public static OptionalLong findTransactionVersion(
      SparkSession spark, DeltaTable table, String appId) {
    Object log =
        table.catalogTable().isDefined()
            ? GET_LOG_BY_TABLE.invokeStatic(spark, table.catalogTable().get())
            : GET_LOG_BY_PATH.invokeStatic(spark, table.path());
    Object snapshot =
        UPDATE_SNAPSHOT.invoke(log, false, scala.Option.empty(), table.catalogTable());
    return listTransactions(snapshot).stream()
        .filter(transaction -> appId.equals(GET_APP_ID.invoke(transaction)))
        .mapToLong(transaction -> GET_TRANSACTION_VERSION.<Long>invoke(transaction))
        .max();
  }

  /** Prefers the checksum file, because reconstructing the table's state takes a Spark job. */
  private static List<Object> listTransactions(Object snapshot) {
    if (GET_VERSION.<Long>invoke(snapshot) < 0) {
      return List.of();
    }
    scala.Option<Object> checksum = GET_CHECKSUM.invoke(snapshot);
    scala.Option<scala.collection.Iterable<Object>> stored =
        checksum.isDefined()
            ? GET_CHECKSUM_TRANSACTIONS.invoke(checksum.get())
            : scala.Option.empty();
    scala.collection.Iterable<Object> transactions =
        stored.isDefined() ? stored.get() : GET_TRANSACTIONS.invoke(snapshot);
    return ScalaCollections.toList(transactions);
  }
}
