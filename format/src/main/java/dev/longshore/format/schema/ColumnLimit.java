package dev.longshore.format.schema;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Enforces {@code maxColumns} on a schema at every depth, across files and schema versions. */
public final class ColumnLimit {
  /** The limit for all structs together, unless {@code maxColumns} is higher. */
  public static final int MAX_TOTAL_FIELDS = 500_000;

  /** The remedy for exceeding a limit, without a final period. */
  public static final String REMEDY =
      ("If the field names are data, such as IDs, hint their object as a MAP in %s. Otherwise set"
              + " %s to rescue with a stored or declared schema, or raise %s")
          .formatted(
              SchemaOptions.SCHEMA_HINTS,
              SchemaOptions.SCHEMA_EVOLUTION_MODE,
              FormatOptions.MAX_COLUMNS);

  private ColumnLimit() {}

  /**
   * The error for too many fields.
   *
   * @param subject the schema or field that has them
   */
  public static CloudFilesException createError(String subject, int limit) {
    return new CloudFilesException(
        ErrorCode.CF_FAILED_TO_INFER_SCHEMA_OTHER,
        "%s would have more than %d fields. %s.".formatted(subject, limit, REMEDY));
  }

  static void checkSchema(StructType schema, Options options) {
    int maxFields = options.get(FormatOptions.MAX_COLUMNS);
    int maxTotal = Math.max(MAX_TOTAL_FIELDS, maxFields);
    if (countFields("", schema, maxFields) > maxTotal) {
      throw createError("The schema, with its nested structs,", maxTotal);
    }
  }

  private static long countFields(String path, DataType type, int maxFields) {
    if (type instanceof ArrayType array) {
      return countFields(path, array.elementType(), maxFields);
    } else if (type instanceof MapType map) {
      return countFields(path, map.valueType(), maxFields);
    }
    if (!(type instanceof StructType struct)) {
      return 0;
    }
    if (struct.size() > maxFields) {
      throw createError(path.isEmpty() ? "The schema" : "The struct " + path, maxFields);
    }
    long count = struct.size();
    for (StructField field : struct.fields()) {
      String fieldPath = path.isEmpty() ? field.name() : path + "." + field.name();
      count += countFields(fieldPath, field.dataType(), maxFields);
    }
    return count;
  }
}
