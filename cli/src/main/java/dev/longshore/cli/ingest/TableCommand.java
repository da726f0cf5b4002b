package dev.longshore.cli.ingest;

import dev.longshore.cli.console.Subcommand;
import dev.longshore.cli.state.StoredOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.OptionCatalog;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.StreamStatus;
import dev.longshore.spark.sql.OptionKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that reads SOURCE for TABLE, with the stored options and the command line's. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class TableCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "SOURCE", description = "A directory, a file or a glob.")
  private String source;

  @Parameters(
      index = "1",
      paramLabel = "TABLE",
      description = "The table's directory, which also contains the checkpoint.")
  private String target;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      order = 10,
      description =
          "json, csv, xml, parquet, avro, orc, excel, text or binaryFile. By default, detected from the file extensions.")
  private Optional<String> format = Optional.empty();

  @Option(
      names = "--schema",
      paramLabel = "DDL",
      order = 11,
      description =
          "The columns, such as 'id INT, name STRING'. By default as in the last run, or inferred.")
  private Optional<String> schema = Optional.empty();

  @Option(
      names = "--unset",
      paramLabel = "KEY",
      order = 12,
      description =
          "Reset a stored option or flag, such as 'schema' or 'quarantine', to its default.")
  private List<String> unsetKeys = new ArrayList<>();

  /** Returns the TABLE argument. */
  public final String getTableArgument() {
    return target;
  }

  final List<String> getUnsetKeys() {
    return unsetKeys;
  }

  final TargetTable openDirectory(Location directory) throws IOException {
    return new TargetTable(createStoreFactory().openStore(directory), directory.toDirectory());
  }

  /**
   * Merges the command line into the {@code previous} run's options, and reports the differences.
   *
   * @param lastStatus the status of the last run that loaded files, which has the detected format
   * @param outputDirectories other directories that the command writes, which must be outside the
   *     source
   * @param waitForFirstFile whether to wait for a file from which to detect the format
   */
  final IngestConfig resolveConfig(
      TargetTable table,
      Optional<StoredOptions> previous,
      Optional<StreamStatus> lastStatus,
      List<Location> outputDirectories,
      boolean waitForFirstFile)
      throws IOException {
    Map<String, String> provided = StoredOptions.copyWithCanonicalKeys(getOptions().asMap());
    format.ifPresent(name -> provided.put(SourceOptions.FORMAT.getKey(), name));
    Map<String, String> storable = selectStorableOptions(Options.of(provided));
    provided.keySet().removeAll(storable.keySet());
    schema.ifPresent(ddl -> storable.put(StoredOptions.SCHEMA_KEY, ddl));

    Map<String, String> values =
        StoredOptions.copyWithCanonicalKeys(previous.map(StoredOptions::values).orElse(Map.of()));
    for (String key : unsetKeys) {
      if (!LoadFlags.KEYS.contains(key)) {
        values.remove(validateUnsetKey(key, values.keySet(), storable.keySet()));
      }
    }
    values.putAll(storable);
    StoredOptions stored = new StoredOptions(values, provided.keySet());
    List<OptionChange> changes =
        previous
            .map(options -> OptionChange.findChanges(options.values(), stored.values()))
            .orElse(List.of());
    changes.forEach(change -> getErr().printLine(change.formatLine()));
    previous.ifPresent(options -> reportMissingOptions(options, stored));

    provided.putAll(stored.toOptions().asMap());
    Options merged = Options.of(provided);
    Options options =
        new IngestOptionsResolver(createStoreFactory(merged), source, table)
            .resolveOptions(merged, lastStatus, outputDirectories, waitForFirstFile);
    return new IngestConfig(source, options, stored, changes);
  }

  /** Omits secrets, one-time actions, and unknown or Hadoop keys, any of which may be a secret. */
  private Map<String, String> selectStorableOptions(Options provided) {
    Map<String, String> storable =
        StoredOptions.copyWithCanonicalKeys(
            StreamStatus.getStorableOptions(provided, createStoreFactory()));
    provided
        .withoutSecrets()
        .asMap()
        .forEach((key, value) -> {
          if (isSparkReaderOption(key)) {
            storable.putIfAbsent(key, value);
          }
        });
    storable.remove(NotificationOptions.TEARDOWN.getKey());
    return storable;
  }

  /** A URL is excluded because it may contain credentials. */
  private static boolean isSparkReaderOption(String key) {
    return !key.contains(".")
        && OptionKeys.toQualifiedKey(key).equals(key)
        && !key.equalsIgnoreCase("avroSchemaUrl");
  }

  /** Returns the canonical form of {@code key}. Unsetting an option twice is not an error. */
  private String validateUnsetKey(String key, Set<String> storedKeys, Set<String> providedKeys) {
    String canonicalKey = StoredOptions.toCanonicalKey(key);
    if (providedKeys.contains(canonicalKey)) {
      throw createUsageError("Option %s is both set and unset.".formatted(key));
    } else if (OptionCatalog.findOption(key).isEmpty()
        && !isSparkReaderOption(key)
        && !key.equalsIgnoreCase(StoredOptions.SCHEMA_KEY)) {
      throw createUsageError(
          "Cannot unset the unknown option %s. The stored options are: %s."
              .formatted(key, storedKeys.isEmpty() ? "none" : String.join(", ", storedKeys)));
    }
    return canonicalKey;
  }

  private void reportMissingOptions(StoredOptions previous, StoredOptions current) {
    String missingKeys =
        previous.omittedKeys().stream()
            .filter(key -> !current.omittedKeys().contains(key))
            .collect(Collectors.joining(", "));
    if (!missingKeys.isEmpty()) {
      getErr()
          .printLine(
              "The previous run set options that are never stored, and this run does not: %s."
                  .formatted(missingKeys));
    }
  }
}
