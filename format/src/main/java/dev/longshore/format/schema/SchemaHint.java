package dev.longshore.format.schema;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.SchemaOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One entry of {@code cloudFiles.schemaHints}: a path to a column or field, and its type. */
record SchemaHint(List<String> path, DataType type) {
  private static final int MAX_DEPTH = 100;
  private static final Pattern SEGMENT =
      Pattern.compile("\\s*+(?:`((?:[^`]++|``)++)`|([^\\s.:`]++))(\\s*+\\.)?");

  static List<SchemaHint> parseAll(String text) {
    return splitEntries(text).stream()
        .filter(entry -> !entry.isBlank())
        .map(SchemaHint::parse)
        .toList();
  }

  String formatPath() {
    return String.join(".", path);
  }

  /** Splits at the commas that are outside quotes and brackets. */
  private static List<String> splitEntries(String text) {
    List<String> entries = new ArrayList<>();
    int start = 0;
    int depth = 0;
    char quote = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (quote != 0) {
        i += next == '\\' && quote != '`' ? 1 : 0;
        quote = next == quote ? 0 : quote;
      } else if (next == '`' || next == '\'' || next == '"') {
        quote = next;
      } else if ((next == '<' || next == '(') && ++depth > MAX_DEPTH) {
        throw createDepthError();
      } else if (next == '>' || next == ')') {
        depth = Math.max(0, depth - 1);
      } else if (next == ',' && depth == 0) {
        entries.add(text.substring(start, i));
        start = i + 1;
      }
    }
    entries.add(text.substring(start));
    return entries;
  }

  private static SchemaHint parse(String entry) {
    List<String> path = new ArrayList<>();
    Matcher segment = SEGMENT.matcher(entry);
    int end = 0;
    do {
      if (!segment.region(end, entry.length()).lookingAt()) {
        throw createSyntaxError(entry, null);
      }
      path.add(segment.group(1) == null ? segment.group(2) : segment.group(1).replace("``", "`"));
      end = segment.end();
    } while (segment.group(3) != null);
    if (path.size() > MAX_DEPTH) {
      throw createDepthError();
    }
    return new SchemaHint(List.copyOf(path), parseType(entry, entry.substring(end)));
  }

  private static DataType parseType(String entry, String declaration) {
    StructType column;
    try {
      column = StructType.fromDDL("`c` " + declaration.strip().replaceFirst("^:", ""));
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      throw createSyntaxError(entry, e);
    }
    if (column.fields().length != 1) {
      throw createSyntaxError(entry, null);
    }
    return StructTypes.normalizeFields(column).fields()[0].dataType();
  }

  private static CloudFilesException createSyntaxError(String entry, @Nullable Exception cause) {
    return new CloudFilesException(
        ErrorCode.CF_INVALID_SCHEMA_HINTS_OPTION,
        ("Cannot read '%s' in %s. Write each hint as a column and a SQL type, such as 'id INT' or"
                + " 'buyer.born DATE', with back-quotes around a name that has spaces or dots.")
            .formatted(entry.strip(), SchemaOptions.SCHEMA_HINTS),
        cause);
  }

  private static CloudFilesException createDepthError() {
    return new CloudFilesException(
        ErrorCode.CF_INVALID_SCHEMA_HINTS_OPTION,
        "A hint in %s is nested more than %d levels deep. Hint its column as STRING instead."
            .formatted(SchemaOptions.SCHEMA_HINTS, MAX_DEPTH));
  }
}
