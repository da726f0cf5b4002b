package dev.longshore.spark.source;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.format.schema.CaseSensitivity;
import dev.longshore.format.schema.TypePromotion;
import dev.longshore.spark.shim.SinkInternals.TableWrite;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Spark's file sink never alters its table. A column that the catalog lacks would be written to the
 * data files, and no query on the table would show it.
 */
record TableColumnGuard(CaseSensitivity caseSensitivity) {
  private static final int MAX_LISTED_COLUMNS = 10;

  /** Returns the error that stops the query if its table would hide a column. */
  Optional<CloudFilesException> findConflict(TableWrite write) {
    List<String> hidden = new ArrayList<>();
    collectHiddenFields("", write.columns(), write.table().schema(), hidden);
    if (hidden.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new CloudFilesException(
            ErrorCode.CF_TABLE_HIDES_COLUMN,
            ("The %s table %s lacks %d of the stream's columns, such as %s, and Spark does not add columns to such a table."
                    + " Nothing was written. Use a Delta table: set spark.sql.sources.default=delta, or format(\"delta\"), with"
                    + " mergeSchema. To keep this table, run ALTER TABLE ... ADD COLUMNS, or select only its columns.")
                .formatted(
                    write.table().provider().get(),
                    write.table().qualifiedName(),
                    hidden.size(),
                    String.join(
                        ", ", hidden.subList(0, Math.min(hidden.size(), MAX_LISTED_COLUMNS))))));
  }

  private void collectHiddenFields(
      String path, DataType written, DataType declared, List<String> hidden) {
    if (written instanceof StructType struct && declared instanceof StructType columns) {
      for (StructField field : struct.fields()) {
        String fieldPath = path.isEmpty() ? field.name() : path + "." + field.name();
        Stream.of(columns.fields())
            .filter(column -> caseSensitivity.isSameName(column.name(), field.name()))
            .findFirst()
            .ifPresentOrElse(
                column ->
                    collectHiddenFields(fieldPath, field.dataType(), column.dataType(), hidden),
                () -> hidden.add(fieldPath + " " + field.dataType().sql()));
      }
    } else if (written instanceof ArrayType array && declared instanceof ArrayType column) {
      collectHiddenFields(path + ".element", array.elementType(), column.elementType(), hidden);
    } else if (written instanceof MapType map && declared instanceof MapType column) {
      collectHiddenFields(path + ".value", map.valueType(), column.valueType(), hidden);
    } else if (!written.equals(declared) && TypePromotion.canPromote(declared, written)) {
      // The table could not read the widened values.
      hidden.add("%s %s (it has %s)".formatted(path, written.sql(), declared.sql()));
    }
  }
}
