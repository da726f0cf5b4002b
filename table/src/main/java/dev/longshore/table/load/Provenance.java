package dev.longshore.table.load;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.Location;
import dev.longshore.format.scan.FilePaths;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.table.audit.PathColumn;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** The columns that record where and when each row was loaded. */
public enum Provenance {
  NONE,
  FILE,
  TIME;

  static final String FILE_COLUMN = PathColumn.DEFAULT_NAME;
  static final String TIME_COLUMN = "_load_time";

  /** Returns the provenance of a table: its provenance columns that the source does not supply. */
  static Provenance detectProvenance(StructType tableSchema, StructType sourceSchema) {
    if (!hasColumn(tableSchema, FILE_COLUMN) || hasColumn(sourceSchema, FILE_COLUMN)) {
      return NONE;
    }
    return hasColumn(tableSchema, TIME_COLUMN) && !hasColumn(sourceSchema, TIME_COLUMN)
        ? TIME
        : FILE;
  }

  private static boolean hasColumn(StructType schema, String name) {
    return Stream.of(schema.fieldNames()).anyMatch(name::equalsIgnoreCase);
  }

  StructType getSchema() {
    return switch (this) {
      case NONE -> new StructType();
      case FILE -> new StructType().add(FILE_COLUMN, DataTypes.StringType);
      case TIME -> FILE.getSchema().add(TIME_COLUMN, DataTypes.TimestampType);
    };
  }

  /** Returns the values of {@link #getSchema} for a file in the store of {@code root}. */
  List<Object> getValues(Location root, String key, Instant loadTime) {
    if (this == NONE) {
      return List.of();
    }
    UTF8String path = UTF8String.fromString(FilePaths.toFilePath(root, key));
    return this == FILE ? List.of(path) : List.of(path, DateTimeUtils.instantToMicros(loadTime));
  }

  /** Returns {@code sourceSchema} followed by the provenance columns. */
  StructType appendColumns(StructType sourceSchema) {
    for (String name : getSchema().fieldNames()) {
      if (hasColumn(sourceSchema, name)) {
        throw new CloudFilesException(
            ErrorCode.CF_PROVENANCE_COLUMN_CONFLICT,
            "The source has a column %s, which is also a provenance column. To load the source's values, specify --provenance none."
                .formatted(name));
      }
    }
    return StructTypes.concatFields(sourceSchema, getSchema());
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
