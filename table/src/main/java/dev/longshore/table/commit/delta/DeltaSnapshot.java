package dev.longshore.table.commit.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.Futures;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.table.commit.FileUris;
import dev.longshore.table.commit.TableFile;
import dev.longshore.table.commit.TableSnapshot;
import dev.longshore.table.write.WriteField;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The live files of one version of a Delta table. */
final class DeltaSnapshot implements TableSnapshot {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final DeltaVersion version;
  private final List<WriteField> fields;
  private final Map<String, String> physicalNames = new HashMap<>();
  private final Map<TableFile, DeltaVersion.LiveFile> files = new LinkedHashMap<>();

  /** Callers test many values against one file in turn. */
  private @Nullable ParsedStatistics lastParsed;

  private record ParsedStatistics(TableFile file, JsonNode statistics) {}

  DeltaSnapshot(Location root, DeltaVersion version) throws IOException {
    this.version = version;
    fields = DeltaFields.listWriteFields(version.getMetadata());
    fields.forEach(field -> physicalNames.put(field.name(), field.physicalName()));
    for (DeltaVersion.LiveFile file : version.listFiles()) {
      AddedFile content = file.getContent();
      Map<String, @Nullable String> partitionValues = new HashMap<>();
      for (String column : version.getMetadata().partitionColumns()) {
        partitionValues.put(column, content.partitionValues().get(physicalNames.get(column)));
      }
      files.put(
          new TableFile(
              FileUris.parseUri(root, content.path()),
              content.size(),
              parseStatistics(content).path("numRecords").asLong(TableFile.UNKNOWN_ROW_COUNT),
              partitionValues,
              file.getDeletionVectorId()),
          file);
    }
  }

  private static JsonNode parseStatistics(AddedFile file) {
    return Futures.callUnchecked(() -> JSON.readTree(file.statistics()));
  }

  DeltaVersion.LiveFile getLiveFile(TableFile file) {
    return Objects.requireNonNull(files.get(file), () -> file.location() + " is not live");
  }

  @Override
  public long getVersion() {
    return version.getNumber();
  }

  @Override
  public List<WriteField> getFields() {
    return fields;
  }

  @Override
  public OptionalLong findLastBatchId(String queryId) {
    return version.findLastBatchId(queryId);
  }

  @Override
  public List<TableFile> listFiles() {
    return List.copyOf(files.keySet());
  }

  @Override
  public boolean mayContain(TableFile file, String column, String value) {
    ParsedStatistics parsed = lastParsed;
    if (parsed == null || !parsed.file().equals(file)) {
      parsed = new ParsedStatistics(file, parseStatistics(getLiveFile(file).getContent()));
      lastParsed = parsed;
    }
    JsonNode statistics = parsed.statistics();
    String physicalName = physicalNames.getOrDefault(column, column);
    JsonNode min = statistics.path("minValues").path(physicalName);
    JsonNode max = statistics.path("maxValues").path(physicalName);
    if (!min.isTextual() || !max.isTextual()) {
      return true;
    }
    // Writers differ in the character that they append to a truncated maximum, if any.
    String upper = max.asText();
    String prefix =
        upper.isEmpty() ? "" : upper.substring(0, upper.offsetByCodePoints(upper.length(), -1));
    return Keys.BYTE_ORDER.compare(value, min.asText()) >= 0
        && (Keys.BYTE_ORDER.compare(value, upper) <= 0 || value.startsWith(prefix));
  }

  @Override
  public long[] readDeletedPositions(TableFile file) {
    return getLiveFile(file).readDeletedPositions();
  }
}
