package dev.longshore.format.schema;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.SchemaOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Applies the user's types to an inferred or stored schema. Applying them is idempotent. */
final class SchemaHints {
  private static final Set<String> COLLECTION_SEGMENTS = Set.of("element", "key", "value");

  private final List<SchemaHint> hints;
  private final CaseSensitivity caseSensitivity;

  SchemaHints(String text, CaseSensitivity caseSensitivity) {
    this.hints = SchemaHint.parseAll(text);
    this.caseSensitivity = caseSensitivity;
    checkNoOverlap();
  }

  StructType applyHints(StructType schema) {
    StructType hinted = schema;
    for (SchemaHint hint : hints) {
      hinted = applyToStruct(hinted, hint, 0);
    }
    return hinted;
  }

  private StructType applyToStruct(StructType struct, SchemaHint hint, int depth) {
    String name = hint.path().get(depth);
    Map<String, StructField> fields = caseSensitivity.indexFields(struct);
    StructField old = fields.get(caseSensitivity.toKey(name));
    DataType type = applyToType(old == null ? null : old.dataType(), hint, depth + 1);
    boolean isHinted =
        (old != null && FieldMetadata.isHinted(old)) || endsInField(type, hint, depth + 1);
    fields.put(
        caseSensitivity.toKey(name),
        new StructField(
            name, type, true, isHinted ? FieldMetadata.createHinted(old) : Metadata.empty()));
    return StructTypes.of(fields.values());
  }

  private DataType applyToType(@Nullable DataType type, SchemaHint hint, int depth) {
    if (depth == hint.path().size()) {
      return hint.type();
    }
    String segment = hint.path().get(depth).toLowerCase(Locale.ROOT);
    if (type instanceof StructType struct) {
      return applyToStruct(struct, hint, depth);
    } else if (type instanceof ArrayType array && segment.equals("element")) {
      return new ArrayType(applyToType(array.elementType(), hint, depth + 1), true);
    } else if (type instanceof MapType map && segment.equals("key")) {
      return new MapType(applyToType(map.keyType(), hint, depth + 1), map.valueType(), true);
    } else if (type instanceof MapType map && segment.equals("value")) {
      return new MapType(map.keyType(), applyToType(map.valueType(), hint, depth + 1), true);
    } else if (type == null && segment.equals("element")) {
      return new ArrayType(applyToType(null, hint, depth + 1), true);
    } else if (type == null && !COLLECTION_SEGMENTS.contains(segment)) {
      return applyToStruct(StructTypes.EMPTY, hint, depth);
    }
    throw createPathError(hint, depth, type);
  }

  /** Whether the rest of the path names no further struct field, as {@code xs.element} does. */
  private static boolean endsInField(DataType type, SchemaHint hint, int depth) {
    return depth == hint.path().size()
        || type instanceof MapType
        || (type instanceof ArrayType array && endsInField(array.elementType(), hint, depth + 1));
  }

  private void checkNoOverlap() {
    Map<List<String>, SchemaHint> byPath = new HashMap<>();
    for (SchemaHint hint : hints) {
      SchemaHint duplicate = byPath.put(toPathKeys(hint), hint);
      if (duplicate != null) {
        throw createOverlapError(duplicate, hint);
      }
    }
    byPath.forEach((path, hint) -> {
      for (int length = 1; length < path.size(); length++) {
        SchemaHint parent = byPath.get(path.subList(0, length));
        if (parent != null) {
          throw createOverlapError(parent, hint);
        }
      }
    });
  }

  private List<String> toPathKeys(SchemaHint hint) {
    return hint.path().stream().map(caseSensitivity::toKey).toList();
  }

  private static CloudFilesException createOverlapError(SchemaHint one, SchemaHint other) {
    return new CloudFilesException(
        ErrorCode.CF_INVALID_SCHEMA_HINTS_OPTION,
        "The hints for %s and %s in %s overlap. Keep one of them."
            .formatted(one.formatPath(), other.formatPath(), SchemaOptions.SCHEMA_HINTS));
  }

  private static CloudFilesException createPathError(
      SchemaHint hint, int depth, @Nullable DataType type) {
    String parent = String.join(".", hint.path().subList(0, depth));
    String cause =
        type == null
            ? "is not in the data, so it could be a map or a struct"
            : "is %s, which has no '%s'".formatted(type.sql(), hint.path().get(depth));
    String alternative =
        DataTypes.StringType.equals(type)
            ? ", or infer the schema with %s=true".formatted(SchemaOptions.INFER_COLUMN_TYPES)
            : "";
    return new CloudFilesException(
        ErrorCode.CF_INVALID_SCHEMA_HINT_COLUMN,
        "Cannot apply the hint for %s: %s %s. Hint the whole type of %s%s."
            .formatted(hint.formatPath(), parent, cause, parent, alternative));
  }
}
