package dev.longshore.table.commit.filesink;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.table.commit.FileUris;
import dev.longshore.table.commit.TableFile;
import dev.longshore.table.write.DataFile;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.jspecify.annotations.Nullable;

/** Converts the entries of the file sink's log. */
final class SinkEntries {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The block size that Hadoop reports for local files and objects. */
  private static final long BLOCK_SIZE = 32 << 20;

  private SinkEntries() {}

  static String formatEntry(DataFile file) {
    return JSON.createObjectNode()
        .put("path", FileUris.formatUri(file.location()))
        .put("size", file.size())
        .put("isDir", false)
        .put("modificationTime", file.modificationTime())
        .put("blockReplication", 1)
        .put("blockSize", BLOCK_SIZE)
        .put("action", "add")
        .toString();
  }

  static TableFile parseEntry(Location root, String entry) throws IOException {
    JsonNode fields = JSON.readTree(entry);
    Location file = FileUris.parseUri(root, fields.path("path").asText());
    return new TableFile(
        file,
        fields.path("size").asLong(),
        TableFile.UNKNOWN_ROW_COUNT,
        parsePartitionValues(root, file),
        "");
  }

  /** Returns the values in the order of their directories. */
  private static Map<String, @Nullable String> parsePartitionValues(Location root, Location file) {
    String directory = Keys.getParent(file.key());
    List<String> names =
        List.of(directory.substring(root.contains(file) ? root.key().length() : 0).split("/", -1));
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (String name : names.subList(0, names.size() - 1)) {
      int separator = name.indexOf('=');
      if (separator < 0) {
        values.clear();
      } else {
        String value = name.substring(separator + 1);
        values.put(
            ExternalCatalogUtils.unescapePathName(name.substring(0, separator)),
            value.equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME())
                ? null
                : ExternalCatalogUtils.unescapePathName(value));
      }
    }
    return values;
  }
}
