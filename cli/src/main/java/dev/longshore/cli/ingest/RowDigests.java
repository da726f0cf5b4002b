package dev.longshore.cli.ingest;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sha2;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_json;
import static org.apache.spark.sql.functions.unhex;

import dev.longshore.cli.console.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Hashes source rows and table rows over the leaf columns that have the same type in both. */
final class RowDigests {
  /** The default patterns drop microseconds. */
  private static final Map<String, String> JSON_OPTIONS =
      Map.of(
          "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
          "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");

  /** A column that cannot be compared. */
  record TypeMismatch(String column, DataType sourceType, DataType tableType) {}

  private final List<Column> columns = new ArrayList<>();
  private final List<TypeMismatch> mismatches = new ArrayList<>();

  RowDigests(StructType sourceSchema, StructType tableSchema) {
    addColumns("", sourceSchema, tableSchema);
  }

  private void addColumns(String prefix, StructType sourceSchema, StructType tableSchema) {
    for (StructField tableField : tableSchema.fields()) {
      String name = prefix + "`" + tableField.name().replace("`", "``") + "`";
      Stream.of(sourceSchema.fields())
          .filter(field -> field.name().equalsIgnoreCase(tableField.name()))
          .findFirst()
          .ifPresent(field -> addColumn(name, field.dataType(), tableField.dataType()));
    }
  }

  private void addColumn(String name, DataType sourceType, DataType tableType) {
    if (sourceType instanceof StructType source && tableType instanceof StructType table) {
      addColumns(name + ".", source, table);
    } else if (DataType.equalsIgnoreNullability(sourceType, tableType)
        || (sourceType instanceof IntegralType && tableType instanceof IntegralType)) {
      // All integral types have the same JSON form.
      columns.add(col(name));
    } else {
      mismatches.add(new TypeMismatch(name, sourceType, tableType));
    }
  }

  Optional<TypeMismatch> findMismatch() {
    return mismatches.stream().findFirst();
  }

  /** Returns the expression for a row's digest, valid on the source and on the table. */
  Column createDigestColumn() {
    if (columns.isEmpty()) {
      throw new CommandException(
          "The source and the table have no column in common. Check SOURCE and its options.");
    }
    Column[] fields =
        IntStream.range(0, columns.size())
            .mapToObj(index -> columns.get(index).as("c" + index))
            .toArray(Column[]::new);
    return unhex(sha2(to_json(struct(fields), JSON_OPTIONS), 256));
  }
}
