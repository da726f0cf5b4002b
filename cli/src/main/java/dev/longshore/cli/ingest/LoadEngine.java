package dev.longshore.cli.ingest;

import dev.longshore.format.SessionSettings;
import dev.longshore.format.TaskRunner;
import dev.longshore.spark.scan.SparkSettings;
import dev.longshore.spark.scan.SparkTaskRunner;
import dev.longshore.table.load.LoadSource;
import dev.longshore.table.load.LocalTaskRunner;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Where a load's tasks run: in this process, or under {@code spark-submit} as Spark tasks.
 *
 * @param session null in this process
 */
record LoadEngine(
    TaskRunner taskRunner, SessionSettings settings, @Nullable SparkSessionHandle session)
    implements AutoCloseable {

  /** {@code provided} has the settings of {@code --conf}. */
  static LoadEngine openEngine(Map<String, String> provided, Configuration hadoop) {
    if (IngestCommand.isSubmitted()) {
      SparkSessionHandle session = SparkSessionHandle.openSession(Map.of(), provided);
      return new LoadEngine(
          new SparkTaskRunner(session.spark()), SparkSettings.from(session.spark()), session);
    }
    Map<String, String> hadoopSettings = new HashMap<>();
    hadoop.forEach(entry -> hadoopSettings.put(entry.getKey(), entry.getValue()));
    Map<String, String> sqlSettings = new HashMap<>(hadoopSettings);
    sqlSettings.keySet().removeIf(key -> !key.startsWith("spark."));
    return new LoadEngine(
        new LocalTaskRunner(), new SessionSettings(sqlSettings, hadoopSettings), null);
  }

  LoadSource openSource(IngestConfig config, Configuration hadoop) throws IOException {
    StructType declared =
        config
            .stored()
            .findSchema()
            .map(StructType::fromDDL)
            .map(CharVarcharUtils::replaceCharVarcharWithStringInSchema)
            .orElse(null);
    return new LoadSource(
        config.source(), config.options(), declared, settings, hadoop, taskRunner);
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
  }
}
