package dev.longshore.cli.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.core.options.Option;
import dev.longshore.core.options.OptionCatalog;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.StreamStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The options that {@code ingest} keeps in its checkpoint for later runs.
 *
 * @param values the options by canonical key, and the declared schema under {@link #SCHEMA_KEY}
 * @param omittedKeys the keys of the last run's other options, whose values may be secrets
 */
public record StoredOptions(Map<String, String> values, Set<String> omittedKeys) {
  public static final String SCHEMA_KEY = "schema";

  private static final String OPTIONS_FILE = "ingest-options.json";
  private static final String SCHEMA_FILE = "declared-schema";

  /** Holds the flags that say how rows are written. */
  public static final String LOAD_FLAGS_FILE = "load-flags.json";

  /** The files that hold the options, relative to the checkpoint. */
  public static final List<String> FILE_NAMES = List.of(OPTIONS_FILE, SCHEMA_FILE, LOAD_FLAGS_FILE);

  public StoredOptions {
    values = copyWithCanonicalKeys(Objects.requireNonNull(values));
    Set<String> keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    keys.addAll(omittedKeys);
    omittedKeys = keys;
  }

  /** Returns a mutable, case-insensitive copy in which each alias is replaced by its key. */
  public static Map<String, String> copyWithCanonicalKeys(Map<String, String> options) {
    Map<String, String> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    // As in the source, an option's key takes precedence over its alias.
    options.forEach((key, value) -> {
      String canonicalKey = toCanonicalKey(key);
      if (canonicalKey.equalsIgnoreCase(key) || !copy.containsKey(canonicalKey)) {
        copy.put(canonicalKey, value);
      }
    });
    return copy;
  }

  public static String toCanonicalKey(String key) {
    return OptionCatalog.findOption(key)
        .map(Option::getKey)
        .filter(canonicalKey -> !canonicalKey.endsWith("."))
        .orElse(key);
  }

  /** Returns empty if no stream has started in {@code checkpoint}. */
  public static Optional<StoredOptions> read(FileStore store, Location checkpoint)
      throws IOException {
    Location file = checkpoint.resolve(OPTIONS_FILE);
    Optional<byte[]> content = store.readFile(file.key());
    Optional<StoredOptions> stored =
        content.isPresent()
            ? Optional.of(parse(file, content.get()))
            : StreamStatus.read(store, checkpoint.resolve("sources/0/"))
                .map(status -> fromStatus(status, checkpoint));
    Optional<byte[]> schema = store.readFile(checkpoint.resolve(SCHEMA_FILE).key());
    if (stored.isPresent() && schema.isPresent()) {
      stored.get().values.put(SCHEMA_KEY, new String(schema.get(), UTF_8));
    }
    return stored;
  }

  private static StoredOptions parse(Location file, byte[] content) throws IOException {
    try {
      return new ObjectMapper().readValue(content, StoredOptions.class);
    } catch (JsonProcessingException e) {
      throw new CommandException(
          "%s is corrupt. Restore it, or delete it to use the options of the last run."
              .formatted(Formatters.formatPath(file)));
    }
  }

  /** A checkpoint that another query wrote has only the options in its status file. */
  private static StoredOptions fromStatus(StreamStatus status, Location checkpoint) {
    Map<String, String> values = copyWithCanonicalKeys(status.options());
    // ingest derives these from the table's location, which may have changed.
    values.remove(SchemaOptions.INFER_COLUMN_TYPES.getKey(), "true");
    values.computeIfPresent(
        SchemaOptions.SCHEMA_LOCATION.getKey(),
        (key, path) ->
            Location.parse(path)
                    .toDirectory()
                    .key()
                    .endsWith(SourceCheckpoint.TABLE_CHECKPOINT_DIRECTORY)
                ? null
                : path);
    values.computeIfPresent(
        SourceOptions.EXCLUDED_DIRECTORY.getKey(),
        (key, path) -> Location.parse(path).contains(checkpoint) ? null : path);
    return new StoredOptions(values, Set.of());
  }

  public void write(FileStore store, Location checkpoint) throws IOException {
    String schemaKey = checkpoint.resolve(SCHEMA_FILE).key();
    Optional<String> schema = findSchema();
    if (schema.isPresent()) {
      store.replaceFile(schemaKey, schema.get().getBytes(UTF_8));
    } else if (store.statFile(schemaKey).isPresent()) {
      store.deleteFile(schemaKey);
    }
    store.replaceFile(
        checkpoint.resolve(OPTIONS_FILE).key(),
        new ObjectMapper()
            .writerWithDefaultPrettyPrinter()
            .writeValueAsBytes(new StoredOptions(toOptions().asMap(), omittedKeys)));
  }

  public Optional<String> findSchema() {
    return Optional.ofNullable(values.get(SCHEMA_KEY));
  }

  /** Returns the source options, without the declared schema. */
  public Options toOptions() {
    Map<String, String> options = copyWithCanonicalKeys(values);
    options.remove(SCHEMA_KEY);
    return Options.of(options);
  }
}
