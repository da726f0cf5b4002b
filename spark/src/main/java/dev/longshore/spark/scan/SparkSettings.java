package dev.longshore.spark.scan;

import dev.longshore.format.SessionSettings;
import dev.longshore.format.shim.ScalaCollections;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Copies a session's current configuration for the readers, which do not use the session. */
public final class SparkSettings {
  private SparkSettings() {}

  public static SessionSettings from(SparkSession spark) {
    Map<String, String> hadoopConf = new HashMap<>();
    spark
        .sparkContext()
        .hadoopConfiguration()
        .forEach(entry -> hadoopConf.put(entry.getKey(), entry.getValue()));
    return new SessionSettings(ScalaCollections.toMap(spark.conf().getAll()), hadoopConf);
  }
}
