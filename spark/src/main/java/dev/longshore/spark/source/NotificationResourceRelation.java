package dev.longshore.spark.source;

import dev.longshore.core.notify.Provisioner.Resources;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Notification resources as a relation of string columns, with one row per stream. */
public final class NotificationResourceRelation extends BaseRelation implements TableScan {
  private final SparkSession spark;
  private final List<Map<String, String>> rows;
  private final Set<String> columns = new LinkedHashSet<>(List.of("streamId", "path", "queue"));

  /** The schema includes {@code standardDetailColumns} even if no row has a value for them. */
  public NotificationResourceRelation(
      SparkSession spark, List<Resources> resources, List<String> standardDetailColumns) {
    this.spark = spark;
    this.rows = resources.stream().map(NotificationResourceRelation::toFields).toList();
    columns.addAll(standardDetailColumns);
    rows.forEach(row -> columns.addAll(row.keySet()));
  }

  private static Map<String, String> toFields(Resources resources) {
    Map<String, String> fields = new TreeMap<>(resources.details());
    fields.putAll(
        Map.of(
            "streamId",
            resources.streamId(),
            "path",
            resources.path(),
            "queue",
            resources.queue()));
    return fields;
  }

  @Override
  public SQLContext sqlContext() {
    return spark.sqlContext();
  }

  @Override
  public StructType schema() {
    return DataTypes.createStructType(
        columns.stream()
            .map(name -> DataTypes.createStructField(name, DataTypes.StringType, true))
            .toList());
  }

  @Override
  public RDD<Row> buildScan() {
    List<Row> table =
        rows.stream()
            .map(row -> RowFactory.create(columns.stream().map(row::get).toArray()))
            .toList();
    return JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(table, 1).rdd();
  }
}
