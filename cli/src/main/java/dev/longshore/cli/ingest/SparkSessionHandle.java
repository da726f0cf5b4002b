package dev.longshore.cli.ingest;

import dev.longshore.hadoop.FileSystems;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** A command's Spark session: an existing one, the cluster's, or an embedded one. */
record SparkSessionHandle(SparkSession spark, boolean isOwned) implements AutoCloseable {
  private static final Map<String, String> EMBEDDED_SETTINGS =
      Map.ofEntries(
          Map.entry("spark.master", "local[*]"),
          Map.entry("spark.driver.host", "127.0.0.1"),
          Map.entry("spark.driver.bindAddress", "127.0.0.1"),
          Map.entry("spark.ui.enabled", "false"),
          // Disables a cache for very small tables, whose first version costs a Spark job.
          Map.entry("spark.databricks.delta.allFilesInCrc.enabled", "false"),
          Map.entry("spark.sql.artifact.isolation.enabled", "false"),
          Map.entry(
              "spark.sql.shuffle.partitions",
              String.valueOf(Runtime.getRuntime().availableProcessors())),
          Map.entry(
              "spark.databricks.delta.snapshotPartitions",
              String.valueOf(Runtime.getRuntime().availableProcessors())));

  static SparkSessionHandle openSession(
      Map<String, String> requiredSettings, Map<String, String> provided) {
    SparkSessionHandle session;
    if (SparkSession.getDefaultSession().isDefined()) {
      session = new SparkSessionHandle(SparkSession.getDefaultSession().get().newSession(), false);
      provided.forEach((key, value) ->
          session.spark.conf().set(key.replaceFirst("^spark\\.hadoop\\.", ""), value));
    } else {
      Map<String, Object> settings = new HashMap<>(requiredSettings);
      settings.put("spark.app.name", "longshore ingest");
      if (!IngestCommand.isSubmitted()) {
        settings.putAll(EMBEDDED_SETTINGS);
      }
      settings.keySet().removeAll(System.getProperties().keySet());
      settings.putAll(provided);
      session = new SparkSessionHandle(SparkSession.builder().config(settings).getOrCreate(), true);
    }
    FileSystems.addS3Schemes(session.spark.sparkContext().hadoopConfiguration());
    return session;
  }

  @Override
  public void close() {
    if (isOwned) {
      spark.stop();
    }
  }
}
