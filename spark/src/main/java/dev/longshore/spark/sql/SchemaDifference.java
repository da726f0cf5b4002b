package dev.longshore.spark.sql;

import dev.longshore.spark.sql.syntax.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A field of some rows, at any depth, that a table lacks or has with another type.
 *
 * @param path as {@code ALTER TABLE} takes it
 * @param tableType null if the table lacks the field
 */
record SchemaDifference(TableName path, DataType rowType, @Nullable DataType tableType) {
  static List<SchemaDifference> listDifferences(StructType rows, StructType table) {
    List<SchemaDifference> differences = new ArrayList<>();
    compareTypes(List.of(), rows, table, differences);
    return differences;
  }

  private static void compareTypes(
      List<String> path, DataType rows, @Nullable DataType table, List<SchemaDifference> found) {
    if (rows instanceof StructType from && table instanceof StructType to) {
      for (StructField field : from.fields()) {
        DataType type =
            RowConverter.findField(to, field.name()).map(StructField::dataType).orElse(null);
        compareTypes(appendName(path, field.name()), field.dataType(), type, found);
      }
    } else if (rows instanceof ArrayType from && table instanceof ArrayType to) {
      compareTypes(appendName(path, "element"), from.elementType(), to.elementType(), found);
    } else if (rows instanceof MapType from && table instanceof MapType to) {
      compareTypes(appendName(path, "key"), from.keyType(), to.keyType(), found);
      compareTypes(appendName(path, "value"), from.valueType(), to.valueType(), found);
    } else if (!rows.equals(table)) {
      found.add(new SchemaDifference(new TableName(path), rows, table));
    }
  }

  private static List<String> appendName(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }
}
