package dev.longshore.spark.sql;

import dev.longshore.core.store.Location;
import dev.longshore.spark.shim.CatalogInternals;
import dev.longshore.spark.shim.DeltaMetadata;
import dev.longshore.spark.sql.syntax.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.jspecify.annotations.Nullable;

/**
 * A table as its catalog described it at one time.
 *
 * @param name qualified by catalog and namespace
 * @param delta null for a table of another format
 */
record SqlTable(TableName name, Map<String, String> properties, @Nullable DeltaMetadata delta) {
  static Optional<SqlTable> find(SparkSession spark, TableName name) {
    return CatalogInternals.findTable(spark, name.toSql()).map(SqlTable::from);
  }

  private static SqlTable from(ResolvedTable table) {
    List<String> parts = new ArrayList<>(List.of(table.catalog().name()));
    parts.addAll(List.of(table.identifier().namespace()));
    parts.add(table.identifier().name());
    return new SqlTable(
        new TableName(parts),
        table.table().properties(),
        DeltaMetadata.read(table.table()).orElse(null));
  }

  String getProvider() {
    return properties.getOrDefault(TableCatalog.PROP_PROVIDER, "unknown");
  }

  /** A catalog may have no location for a table, such as one in a database. */
  Optional<Location> findDirectory() {
    String path =
        delta == null
            ? properties.get(TableCatalog.PROP_LOCATION)
            : delta.table().path().toString();
    return Optional.ofNullable(path).map(text -> Location.parse(text).toDirectory());
  }
}
