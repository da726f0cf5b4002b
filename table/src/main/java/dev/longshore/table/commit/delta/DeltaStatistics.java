package dev.longshore.table.commit.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.longshore.table.write.ColumnStatistics;
import dev.longshore.table.write.DataFile;
import dev.longshore.table.write.WriteField;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Formats the statistics of a data file, for the columns that the table indexes. */
final class DeltaStatistics {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final String MAX_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

  /** Readers add a millisecond to the maximum, so both bounds are truncated. */
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

  private final Set<List<String>> indexedPaths = new HashSet<>();
  private final int prefixLength;

  private record Leaf(String logicalPath, List<String> physicalPath) {}

  DeltaStatistics(DeltaMetadata metadata, List<WriteField> fields) {
    prefixLength = metadata.getIntProperty("delta.dataSkippingStringPrefixLength", 32);
    List<Leaf> leaves = new ArrayList<>();
    for (WriteField field : fields) {
      if (!metadata.partitionColumns().contains(field.name())) {
        collectLeaves(field, new Leaf("", List.of()), leaves);
      }
    }
    String listed = metadata.properties().get("delta.dataSkippingStatsColumns");
    int count = metadata.getIntProperty("delta.dataSkippingNumIndexedCols", 32);
    Stream<Leaf> indexed =
        listed == null
            ? leaves.stream().limit(count < 0 ? Long.MAX_VALUE : count)
            : leaves.stream().filter(leaf -> isListed(leaf, listed));
    indexed.forEach(leaf -> indexedPaths.add(leaf.physicalPath()));
  }

  private static void collectLeaves(WriteField field, Leaf parent, List<Leaf> leaves) {
    Leaf leaf =
        new Leaf(
            parent.logicalPath() + field.name().toLowerCase(Locale.ROOT) + ".",
            Stream.concat(parent.physicalPath().stream(), Stream.of(field.physicalName()))
                .toList());
    if (field.type() instanceof StructType) {
      field.children().forEach(child -> collectLeaves(child, leaf, leaves));
    } else {
      leaves.add(leaf);
    }
  }

  private static boolean isListed(Leaf leaf, String columns) {
    return Stream.of(columns.toLowerCase(Locale.ROOT).replace("`", "").split(",", -1))
        .anyMatch(column -> leaf.logicalPath().startsWith(column.trim() + "."));
  }

  String formatStatistics(DataFile file) {
    ObjectNode statistics = JSON.objectNode().put("numRecords", file.rowCount());
    ObjectNode minValues = statistics.putObject("minValues");
    ObjectNode maxValues = statistics.putObject("maxValues");
    ObjectNode nullCounts = statistics.putObject("nullCount");
    for (ColumnStatistics column : file.columns()) {
      List<String> path = column.physicalPath();
      if (!column.isRepeated() && indexedPaths.contains(path)) {
        DataType type = column.field().type();
        JsonNode min = toBound(column.min(), type, "");
        JsonNode max = toBound(column.max(), type, MAX_CHARACTER);
        if (min != null && max != null) {
          putNested(minValues, path, min);
          putNested(maxValues, path, max);
        }
        putNested(nullCounts, path, JSON.numberNode(column.nullCount()));
      }
    }
    return statistics.toString();
  }

  private static void putNested(ObjectNode root, List<String> path, JsonNode value) {
    ObjectNode parent = root;
    for (String name : path.subList(0, path.size() - 1)) {
      parent = parent.withObjectProperty(name);
    }
    parent.set(path.get(path.size() - 1), value);
  }

  /**
   * Returns null for a value that Delta has no bound for.
   *
   * @param suffix appended to a truncated string
   */
  private @Nullable JsonNode toBound(@Nullable Object value, DataType type, String suffix) {
    if (value instanceof String text) {
      return JSON.textNode(truncateString(text, suffix));
    } else if (value instanceof BigDecimal decimal) {
      return JSON.rawValueNode(new RawValue(decimal.toPlainString()));
    } else if (value instanceof Float || value instanceof Double) {
      // A float is written exactly, so that the bound survives a widening to double.
      double number = ((Number) value).doubleValue();
      return Double.isFinite(number) ? JSON.numberNode(number) : null;
    } else if (!(value instanceof Number number)) {
      return null;
    } else if (type instanceof DateType) {
      LocalDate date = LocalDate.ofEpochDay(number.longValue());
      return hasFourDigits(date.getYear()) ? JSON.textNode(date.toString()) : null;
    } else if (type instanceof TimestampType || type instanceof TimestampNTZType) {
      Instant instant = Instant.ofEpochMilli(Math.floorDiv(number.longValue(), 1000));
      LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      String zone = type instanceof TimestampType ? "Z" : "";
      return hasFourDigits(time.getYear()) ? JSON.textNode(TIMESTAMP.format(time) + zone) : null;
    } else {
      return JSON.numberNode(number.longValue());
    }
  }

  private static boolean hasFourDigits(int year) {
    return year >= 1 && year <= 9999;
  }

  private String truncateString(String text, String suffix) {
    if (text.codePointCount(0, text.length()) <= prefixLength) {
      return text;
    }
    int end = text.offsetByCodePoints(0, prefixLength);
    // The suffix must be greater than the character that it replaces.
    while (text.startsWith(MAX_CHARACTER, end)) {
      end += MAX_CHARACTER.length();
    }
    return end == text.length() ? text : text.substring(0, end) + suffix;
  }
}
