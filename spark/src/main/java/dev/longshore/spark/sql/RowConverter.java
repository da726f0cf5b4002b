package dev.longshore.spark.sql;

import static dev.longshore.spark.sql.syntax.SqlText.quoteName;
import static dev.longshore.spark.sql.syntax.SqlText.quoteString;

import dev.longshore.core.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Converts rows to a table's types, matching fields by name in any case. Spark's own casts match
 * struct fields by position, round silently, and return null for bad input unless in ANSI mode.
 *
 * @param originSql an expression for the end of an error's first sentence, such as the file
 */
record RowConverter(String originSql) {
  /** Keeps fields that the table lacks. Absent columns stay absent, so that they get defaults. */
  Dataset<Row> convertRows(Dataset<Row> rows, StructType table) {
    return rows.selectExpr(
        convertFields("", rows.schema(), table, "").stream()
            .map(field -> field.valueSql() + " AS " + quoteName(field.name()))
            .toArray(String[]::new));
  }

  static Optional<StructField> findField(StructType struct, String name) {
    return Stream.of(struct.fields())
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findAny();
  }

  static String toTypeSql(DataType type) {
    return type.asNullable().sql();
  }

  static String toNullSql(DataType type) {
    return "CAST(NULL AS " + toTypeSql(type) + ")";
  }

  private record ConvertedField(String name, String valueSql) {}

  private List<ConvertedField> convertFields(
      String qualifierSql, StructType source, StructType target, String pathPrefix) {
    List<ConvertedField> fields = new ArrayList<>();
    List<String> unmatchedNames = new ArrayList<>(List.of(source.fieldNames()));
    for (StructField to : target.fields()) {
      StructField from = findField(source, to.name()).orElse(null);
      if (from != null) {
        unmatchedNames.remove(from.name());
        String value = qualifierSql + quoteName(from.name());
        fields.add(
            new ConvertedField(
                to.name(),
                convertValue(value, from.dataType(), to.dataType(), pathPrefix + to.name())));
      } else if (!pathPrefix.isEmpty()) {
        fields.add(new ConvertedField(to.name(), toNullSql(to.dataType())));
      }
    }
    unmatchedNames.forEach(
        name -> fields.add(new ConvertedField(name, qualifierSql + quoteName(name))));
    return fields;
  }

  private String convertValue(String value, DataType source, DataType target, String path) {
    // The length of the path distinguishes the variables of nested lambdas.
    String key = "k" + path.length();
    String item = "v" + path.length();
    if (source.asNullable().catalogString().equals(target.asNullable().catalogString())) {
      return value;
    } else if (source instanceof StructType from && target instanceof StructType to) {
      return convertFields(value + ".", from, to, path + ".").stream()
          .map(field -> quoteString(field.name()) + ", " + field.valueSql())
          .collect(Collectors.joining(", ", "if(" + value + " IS NULL, NULL, named_struct(", "))"));
    } else if (source instanceof ArrayType from && target instanceof ArrayType to) {
      String element = convertValue(item, from.elementType(), to.elementType(), path + ".element");
      return "transform(%s, %s -> %s)".formatted(value, item, element);
    } else if (source instanceof MapType from && target instanceof MapType to) {
      return "transform_values(transform_keys(%1$s, (%2$s, %3$s) -> %4$s), (%2$s, %3$s) -> %5$s)"
          .formatted(
              value,
              key,
              item,
              convertValue(key, from.keyType(), to.keyType(), path + ".key"),
              convertValue(item, from.valueType(), to.valueType(), path + ".value"));
    }
    return convertScalar(value, source, target, path);
  }

  private String convertScalar(String value, DataType source, DataType target, String path) {
    String type = toTypeSql(target);
    // An empty column is inferred as a string, so incompatible types fail only for a value.
    boolean isCastable =
        Cast.canAnsiCast(source, target) && !(isContainer(source) && target instanceof StringType);
    String cast = isCastable ? "try_cast(%s AS %s)".formatted(value, type) : toNullSql(target);
    String isExact =
        findComparisonType(source, target)
            .filter(common -> isCastable)
            .map(common ->
                "try_cast(%1$s AS %3$s) = try_cast(%2$s AS %3$s)"
                    .formatted(cast, value, common.sql()))
            .orElse(cast + " IS NOT NULL");
    String error =
        RowErrors.toRaiseSql(
            ErrorCode.CF_SQL_VALUE_NOT_CONVERTIBLE,
            quoteString("Cannot store the %s value '".formatted(source.typeName())),
            "left(CAST(%s AS STRING), 100)".formatted(value),
            quoteString("' in column %s of type %s".formatted(path, type)),
            originSql,
            quoteString(". Convert it in the SELECT, or change the column's type."));
    return "if(%s IS NULL OR %s, %s, %s)".formatted(value, isExact, cast, error);
  }

  private static boolean isContainer(DataType type) {
    return type instanceof StructType || type instanceof ArrayType || type instanceof MapType;
  }

  /** Returns the type in which a value equals its cast unless that rounded or truncated it. */
  private static Optional<DataType> findComparisonType(DataType source, DataType target) {
    if (target instanceof DateType) {
      return Optional.of(DataTypes.TimestampType);
    } else if (!(target instanceof NumericType)) {
      return Optional.empty();
    } else if (source instanceof IntegralType || source instanceof DecimalType) {
      return Optional.of(source);
    }
    return target instanceof IntegralType || target instanceof DecimalType
        ? Optional.of(DataTypes.DoubleType)
        : Optional.empty();
  }
}
