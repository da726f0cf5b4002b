package dev.longshore.format.schema;

import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.format.SessionSettings;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Whether two column names that differ only in case are one column. */
public enum CaseSensitivity {
  SENSITIVE,
  INSENSITIVE;

  public static CaseSensitivity of(SessionSettings settings) {
    return Boolean.parseBoolean(settings.get("spark.sql.caseSensitive", "false"))
        ? SENSITIVE
        : INSENSITIVE;
  }

  /**
   * Whether a field whose name differs from a column's only in case is read into that column, as
   * opposed to rescued. Every format uses this rule, for reading and for inference.
   */
  public static boolean readsOtherCase(Options options, boolean isRescueEnabled) {
    if (!isRescueEnabled) {
      return true;
    } else if (options.isSet(SchemaOptions.READER_CASE_SENSITIVE)) {
      return !options.get(SchemaOptions.READER_CASE_SENSITIVE);
    }
    // The names in a CSV header are made unique regardless of case, so they cannot collide.
    return options.find(SourceOptions.FORMAT).orElse("").strip().equalsIgnoreCase("csv");
  }

  /** A key that is equal for all names that denote the same column. */
  public String toKey(String name) {
    return this == SENSITIVE ? name : name.toLowerCase(Locale.ROOT);
  }

  public boolean isSameName(String one, String other) {
    return toKey(one).equals(toKey(other));
  }

  Optional<StructField> findField(StructType struct, String name) {
    return Stream.of(struct.fields()).filter(field -> isSameName(field.name(), name)).findFirst();
  }

  /** The fields by key, in order. */
  Map<String, StructField> indexFields(StructType struct) {
    Map<String, StructField> fields = new LinkedHashMap<>();
    for (StructField field : struct.fields()) {
      fields.putIfAbsent(toKey(field.name()), field);
    }
    return fields;
  }
}
