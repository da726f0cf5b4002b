package dev.longshore.format;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.TimeZone;
import org.apache.hadoop.conf.Configuration;

/**
 * A snapshot of the configuration that applies to a read besides its options. The maps can hold
 * credentials, so a reader copies the values that it needs and does not keep this object.
 *
 * @param sqlConf the Spark SQL settings that were set explicitly
 * @param hadoopConf the Hadoop settings
 */
public record SessionSettings(Map<String, String> sqlConf, Map<String, String> hadoopConf)
    implements Serializable {
  /** No explicit setting: Spark's defaults apply. */
  public static final SessionSettings DEFAULTS = new SessionSettings(Map.of(), Map.of());

  private static final String TIME_ZONE = "spark.sql.session.timeZone";

  /** A copy with one more Spark SQL setting. */
  public SessionSettings with(String key, String value) {
    Map<String, String> updated = new HashMap<>(sqlConf);
    updated.put(key, value);
    return new SessionSettings(updated, hadoopConf);
  }

  public String get(String key, String defaultValue) {
    return sqlConf.getOrDefault(key, defaultValue);
  }

  public String getTimeZoneId() {
    return get(TIME_ZONE, TimeZone.getDefault().getID());
  }

  public Configuration toHadoopConfiguration() {
    Configuration configuration = new Configuration(hadoopConf.isEmpty());
    hadoopConf.forEach(configuration::set);
    return configuration;
  }

  /** Omits the values, which can be credentials. */
  @Override
  public String toString() {
    return "SessionSettings";
  }
}
