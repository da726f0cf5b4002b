package dev.longshore.format.typed;

import dev.longshore.core.options.FormatOptions.RebaseMode;
import dev.longshore.core.options.Option;
import dev.longshore.core.options.Options;
import dev.longshore.format.SessionSettings;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * The settings that a reader needs. Copying the whole Hadoop configuration for each task or file
 * would be slow.
 */
public final class ReaderSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Map<String, String> values = new HashMap<>();

  /** Takes the keys with these prefixes from Hadoop, then the session, then the options. */
  public ReaderSettings(SessionSettings settings, Options options, String... prefixes) {
    BiConsumer<String, String> copyIfMatching =
        (key, value) -> {
          if (Stream.of(prefixes).anyMatch(key::startsWith)) {
            values.put(key, value);
          }
        };
    settings.hadoopConf().forEach(copyIfMatching);
    settings.sqlConf().forEach(copyIfMatching);
    options.asMap().forEach(copyIfMatching);
  }

  /** Copies the settings into a configuration that loads no resources. */
  public <C extends Configuration> C copyInto(C empty) {
    values.forEach(empty::set);
    return empty;
  }

  public SQLConf createSqlConf() {
    SQLConf conf = new SQLConf();
    values.forEach(conf::setConfString);
    return conf;
  }

  public String getValue(String key, String defaultValue) {
    return values.getOrDefault(key, defaultValue);
  }

  /** The mode that the user chose, by option or else in the session; null if none. */
  public @Nullable String findRebaseMode(
      Options options, Option<RebaseMode> option, String sessionKey) {
    String sessionMode = values.get(sessionKey);
    return options
        .find(option)
        .map(RebaseMode::name)
        .orElse(sessionMode == null ? null : sessionMode.toUpperCase(Locale.ROOT));
  }
}
