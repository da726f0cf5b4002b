package dev.longshore.e2e.system.driver;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A streaming DataFrame, rebuilt for each run as in a user's program. */
@FunctionalInterface
public interface StreamFactory extends Serializable {
  Dataset<Row> loadStream(SparkSession spark);

  static StreamFactory of(String path, Map<String, String> options) {
    return spark -> spark.readStream().format("cloudFiles").options(options).load(path);
  }

  static StreamFactory ofSql(String query) {
    return spark -> spark.sql(query);
  }

  default StreamFactory select(String... expressions) {
    return spark -> loadStream(spark).selectExpr(expressions);
  }

  default StreamFactory where(String condition) {
    return spark -> loadStream(spark).where(condition);
  }

  default StreamFactory union(StreamFactory other) {
    return spark -> loadStream(spark).unionByName(other.loadStream(spark), true);
  }
}
