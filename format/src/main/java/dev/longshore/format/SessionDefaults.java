package dev.longshore.format;

import dev.longshore.core.ledger.LedgerIndex;
import dev.longshore.core.options.FeedOptions;
import dev.longshore.core.options.Option;
import dev.longshore.core.options.OptionCatalog;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import java.nio.file.Path;
import java.util.Map;

/** Applies the session settings that supply a default to the source. */
public final class SessionDefaults {
  private static final String INDEX_DIRECTORY = "spark.longshore.indexDir";

  private static final String FILE_EVENTS_LOCATION = "spark.longshore.fileEventsLocation";

  private static final Map<String, Option<?>> BOOLEAN_DEFAULTS =
      Map.of(
          "spark.sql.files.ignoreMissingFiles", SourceOptions.IGNORE_MISSING_FILES,
          "spark.sql.files.ignoreCorruptFiles", SourceOptions.IGNORE_CORRUPT_FILES,
          "spark.databricks.cloudFiles.maxFileAge.unsafe", SourceOptions.UNSAFE_MAX_FILE_AGE);

  /** Reads one session setting. */
  @FunctionalInterface
  public interface SettingReader {
    String getSetting(String key, String defaultValue);
  }

  private SessionDefaults() {}

  /** Returns the validated options, with the session's value for each one that is not set. */
  public static Options resolveOptions(Options provided, SettingReader session) {
    Options options = provided;
    for (Map.Entry<String, Option<?>> setting : BOOLEAN_DEFAULTS.entrySet()) {
      Option<?> option = setting.getValue();
      if (!options.isSet(option)
          && Boolean.parseBoolean(session.getSetting(setting.getKey(), "false"))) {
        options = options.with(option.getKey(), "true");
      }
    }
    String feed = session.getSetting(FILE_EVENTS_LOCATION, "");
    if (!feed.isBlank() && !options.isSet(FeedOptions.FILE_EVENTS_LOCATION)) {
      options = options.with(FeedOptions.FILE_EVENTS_LOCATION.getKey(), feed);
    }
    OptionCatalog.validateOptions(options);
    return options;
  }

  /** Returns the local directory of the ledger's index. */
  public static Path getIndexRoot(SettingReader session) {
    return Path.of(session.getSetting(INDEX_DIRECTORY, LedgerIndex.getDefaultRoot().toString()));
  }
}
