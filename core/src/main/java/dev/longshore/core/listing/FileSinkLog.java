package dev.longshore.core.listing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.filter.TableMarkers;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The log of a Spark file sink. Only the files listed in {@code _spark_metadata} are committed; the
 * others are the output of failed tasks.
 */
public final class FileSinkLog {
  private static final String LOG_DIRECTORY = "_spark_metadata/";
  private static final Pattern BATCH = Pattern.compile("(\\d{1,18})(\\.compact)?");

  private final FileFilter filter;
  private final ObjectMapper json = new ObjectMapper();
  private long lastBatch = -1;

  private FileSinkLog(FileFilter filter) {
    this.filter = filter;
  }

  /** Returns the log of the file sink that writes this source, if there is one. */
  public static Optional<FileSinkLog> of(FileFilter filter) throws IOException {
    boolean isSinkOutput =
        !filter.isSingleFile()
            && TableMarkers.hasDirectory(
                filter.getStore(), TableMarkers.getTableRoot(filter).resolve(LOG_DIRECTORY));
    return isSinkOutput ? Optional.of(new FileSinkLog(filter)) : Optional.empty();
  }

  /** Passes the files of all batches that this instance has not read to {@code consumer}. */
  public void readNewBatches(ListingConsumer consumer) throws IOException {
    FileStore store = filter.getStore();
    NavigableMap<Long, String> batches = new TreeMap<>();
    long firstRequiredBatch = lastBatch + 1;
    for (FileInfo file :
        store
            .listChildren(TableMarkers.getTableRoot(filter).resolve(LOG_DIRECTORY).key())
            .files()) {
      Matcher name = BATCH.matcher(Keys.getName(file.key()));
      if (name.matches()) {
        long batch = Long.parseLong(name.group(1));
        batches.put(batch, file.key());
        // A compacted log includes all earlier batches.
        firstRequiredBatch =
            name.group(2) == null ? firstRequiredBatch : Math.max(firstRequiredBatch, batch);
      }
    }
    for (Map.Entry<Long, String> batch : batches.tailMap(firstRequiredBatch, true).entrySet()) {
      Optional<byte[]> log = store.readFile(batch.getValue());
      if (log.isEmpty()) {
        return;
      }
      consumer.acceptFiles(parseFiles(store.getLocation(batch.getValue()), log.get(), consumer));
      lastBatch = batch.getKey();
    }
  }

  private List<FileInfo> parseFiles(Location log, byte[] content, ListingConsumer consumer)
      throws IOException {
    List<FileInfo> files = new ArrayList<>();
    for (String line : new String(content, UTF_8).lines().skip(1).toList()) {
      FileInfo logged = parseLine(log, line);
      if (filter.acceptsFile(logged) && !consumer.shouldSkipKey(logged.key())) {
        // A missing file is still proposed, so that its loss is reported.
        files.add(filter.getStore().statFile(logged.key()).orElse(logged));
      }
    }
    return files;
  }

  private FileInfo parseLine(Location log, String line) throws IOException {
    try {
      JsonNode file = json.readTree(line);
      String key = URI.create(file.required("path").asText()).getPath().substring(1);
      String root = TableMarkers.getTableRoot(filter).key();
      String realRoot = key.startsWith(root) ? root : filter.getStore().resolveRealKey(root);
      if (!key.startsWith(realRoot)) {
        throw new IllegalArgumentException(
            "it lists " + key + ", which is outside the sink's directory");
      }
      return new FileInfo(
          root + key.substring(realRoot.length()),
          file.path("size").asLong(),
          file.path("modificationTime").asLong(),
          "");
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new CloudFilesException(
          ErrorCode.CF_SINK_LOG_UNUSABLE,
          "Cannot use the file sink's log %s: %s. If the directory was copied, delete its %s."
              .formatted(log, e.getMessage(), LOG_DIRECTORY),
          e);
    }
  }
}
