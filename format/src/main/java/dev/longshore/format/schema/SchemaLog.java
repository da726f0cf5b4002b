package dev.longshore.format.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files {@code _schemas/0}, {@code 1}, ... Each is created atomically by one writer and never
 * changed. Its two lines are {@code v1} and a JSON object, as in Auto Loader. Loads no Spark class.
 */
public final class SchemaLog {
  private static final String FORMAT = "v1";
  private static final String DATA = "dataSchemaJson";
  private static final String PARTITIONS = "partitionSchemaJson";
  private static final String EVOLVED_FOR = "evolvedFor";
  private static final String EMPTY_STRUCT = "{\"type\":\"struct\",\"fields\":[]}";
  private static final Pattern VERSION_NAME = Pattern.compile("0|[1-9]\\d{0,17}");

  /**
   * One version, with its schemas in Spark's JSON format.
   *
   * @param evolvedFor a digest of the batch that caused this version; empty for the first
   */
  public record Entry(
      long version,
      long storedAtMillis,
      String dataSchemaJson,
      String partitionSchemaJson,
      String evolvedFor) {}

  /** Defers the initialization of Jackson, which listing does not need. */
  private static final class Json {
    static final ObjectMapper MAPPER = new ObjectMapper();
  }

  private final FileStore store;
  private final Location directory;

  public SchemaLog(FileStore store, Location schemaLocation) {
    this.store = store;
    this.directory = schemaLocation.resolve("_schemas/");
  }

  /** Lists the directory without reading a file. */
  public OptionalLong findLatestVersion() throws IOException {
    NavigableMap<Long, FileInfo> files = listVersions();
    return files.isEmpty() ? OptionalLong.empty() : OptionalLong.of(files.lastKey());
  }

  /** Reads all versions, oldest first. */
  public List<Entry> readEntries() throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (Map.Entry<Long, FileInfo> file : listVersions().entrySet()) {
      entries.add(readEntry(file.getKey(), file.getValue().modificationTime()));
    }
    return entries;
  }

  Location getDirectory() {
    return directory;
  }

  Optional<Entry> readLatestEntry() throws IOException {
    Map.Entry<Long, FileInfo> latest = listVersions().lastEntry();
    return latest == null
        ? Optional.empty()
        : Optional.of(readEntry(latest.getKey(), latest.getValue().modificationTime()));
  }

  /** Stores {@code entry} unless its version exists, and returns the entry that is in the log. */
  Entry appendEntry(Entry entry) throws IOException {
    ObjectNode json = Json.MAPPER.createObjectNode();
    json.put(DATA, entry.dataSchemaJson()).put(PARTITIONS, entry.partitionSchemaJson());
    if (!entry.evolvedFor().isEmpty()) {
      json.put(EVOLVED_FOR, entry.evolvedFor());
    }
    Location file = getVersionFile(entry.version());
    boolean isCreated;
    try {
      isCreated = store.createFile(file.key(), (FORMAT + "\n" + json).getBytes(UTF_8));
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      throw new CloudFilesException(
          ErrorCode.CF_FAILED_TO_WRITE_TO_SCHEMA_LOG,
          "Cannot write %s: %s. Check that %s is a writable directory."
              .formatted(file, e.getMessage(), SchemaOptions.SCHEMA_LOCATION),
          e);
    }
    return isCreated ? entry : readEntry(entry.version(), entry.storedAtMillis());
  }

  CloudFilesException createInvalidSchemaError(long version, Exception cause) {
    return createCorruptLogError(
        ErrorCode.CF_FAILED_TO_DESERIALIZE_PERSISTED_SCHEMA, version, "has no valid schema", cause);
  }

  private NavigableMap<Long, FileInfo> listVersions() throws IOException {
    NavigableMap<Long, FileInfo> files = new TreeMap<>();
    for (FileInfo file : store.listChildren(directory.key()).files()) {
      String name = Keys.getName(file.key());
      if (VERSION_NAME.matcher(name).matches()) {
        files.put(Long.valueOf(name), file);
      }
    }
    return files;
  }

  private Entry readEntry(long version, long storedAtMillis) throws IOException {
    Location file = getVersionFile(version);
    String[] lines =
        new String(store.readFile(file.key()).orElse(new byte[0]), UTF_8).split("\n", 2);
    String format = lines[0].strip();
    if (!format.equals(FORMAT) && format.matches("v\\d+")) {
      throw new CloudFilesException(
          ErrorCode.CF_UNSUPPORTED_LOG_VERSION,
          "%s has the format %s, and this release reads %s. Upgrade, or use a new %s."
              .formatted(file, format, FORMAT, SchemaOptions.SCHEMA_LOCATION));
    } else if (!FORMAT.startsWith(format)) {
      throw createCorruptLogError(
          ErrorCode.CF_LOG_FILE_MALFORMED, version, "does not start with " + FORMAT, null);
    } else if (lines.length < 2 || lines[1].isBlank()) {
      throw createCorruptLogError(
          ErrorCode.CF_INCOMPLETE_LOG_FILE_IN_SCHEMA_LOG, version, "is truncated", null);
    }
    try {
      JsonNode json = Json.MAPPER.readTree(lines[1]);
      return new Entry(
          version,
          storedAtMillis,
          json.required(DATA).asText(),
          json.path(PARTITIONS).asText(EMPTY_STRUCT),
          json.path(EVOLVED_FOR).asText());
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw createInvalidSchemaError(version, e);
    }
  }

  private Location getVersionFile(long version) {
    return directory.resolve(Long.toString(version));
  }

  private CloudFilesException createCorruptLogError(
      ErrorCode errorCode, long version, String reason, @Nullable Exception cause) {
    return new CloudFilesException(
        errorCode,
        "The stored schema %s %s. Restore the file, or delete it to revert to the previous version."
            .formatted(getVersionFile(version), reason),
        cause);
  }
}
