package dev.longshore.spark.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Option;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Derives the schema location of a stream that specifies none from a session setting. */
final class SchemaRoot {
  private static final String SETTING = "spark.longshore.schemaRoot";

  /** The options with a dotted key that decide the columns. The others can hold credentials. */
  private static final List<Option<?>> INCLUDED_OPTIONS =
      List.of(SourceOptions.FORMAT, SchemaOptions.INFER_COLUMN_TYPES);

  /** A stream keeps its schema when one of these changes. */
  private static final List<Option<?>> EXCLUDED_OPTIONS =
      List.of(
          SourceOptions.IGNORE_CORRUPT_FILES,
          SourceOptions.IGNORE_MISSING_FILES,
          SourceOptions.MODIFIED_AFTER,
          SourceOptions.MODIFIED_BEFORE,
          FormatOptions.BAD_RECORDS_PATH);

  private SchemaRoot() {}

  /** Streams that read the same path with the same format options get the same directory. */
  static SourceConfig applyDefaultLocation(SourceConfig config) {
    String root = config.spark().conf().get(SETTING, "");
    if (root.isBlank() || config.options().isSet(SchemaOptions.SCHEMA_LOCATION)) {
      return config;
    }
    Location source = config.getStoreFactory().resolveLocation(config.getLoadPath());
    Map<String, String> identity = new TreeMap<>();
    config
        .options()
        .withoutSecrets()
        .asMap()
        .forEach((key, value) -> {
          if (key.contains(".")
              ? containsKey(INCLUDED_OPTIONS, key)
              : !containsKey(EXCLUDED_OPTIONS, key)) {
            identity.put(key.toLowerCase(Locale.ROOT), value);
          }
        });
    identity.put("path", source.toDirectory().toString());
    String name = Keys.getName(source.key()).replaceAll("[^A-Za-z0-9]", "");
    String directory =
        "%.40s-%s"
            .formatted(
                name.isEmpty() ? "source" : name,
                HexFormat.of()
                    .toHexDigits(
                        UUID.nameUUIDFromBytes(identity.toString().getBytes(UTF_8))
                            .getMostSignificantBits()));
    return new SourceConfig(
        config.spark(),
        config
            .options()
            .with(SchemaOptions.SCHEMA_LOCATION.getKey(), Keys.toDirectoryKey(root) + directory),
        config.hadoopConf());
  }

  private static boolean containsKey(List<Option<?>> options, String key) {
    return options.stream().anyMatch(option -> option.getKey().equalsIgnoreCase(key));
  }
}
