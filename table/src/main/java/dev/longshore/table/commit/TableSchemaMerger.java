package dev.longshore.table.commit;

import dev.longshore.core.store.Location;
import dev.longshore.format.shim.VariantBytes;
import dev.longshore.format.value.ValueReaders;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Computes the schema that a table needs to take a batch. Names are compared in any case. New
 * fields are nullable and come last; existing ones keep their name, nullability and metadata.
 */
public final class TableSchemaMerger {
  private static final Set<String> STORABLE_TYPES =
      Set.of(
          "boolean",
          "byte",
          "short",
          "integer",
          "long",
          "float",
          "double",
          "binary",
          "date",
          "timestamp",
          "timestamp_ntz",
          "variant");

  private final Location table;
  private final TableFormat format;
  private final BiPredicate<DataType, DataType> canWiden;

  /**
   * @param canWiden whether a column of the first type may change to the second
   */
  public TableSchemaMerger(
      Location table, TableFormat format, BiPredicate<DataType, DataType> canWiden) {
    this.format = format;
    this.table = table;
    this.canWiden = canWiden;
  }

  /** Merges {@code input} into {@code stored}, which is empty for a new table. */
  public StructType mergeSchemas(StructType stored, StructType input) {
    return mergeStructs("", stored, input);
  }

  private StructType mergeStructs(String prefix, StructType stored, StructType input) {
    List<StructField> fields = new ArrayList<>(List.of(stored.fields()));
    Map<String, Integer> indexes = new HashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      indexes.put(fields.get(i).name().toLowerCase(Locale.ROOT), i);
    }
    Map<String, String> inputNames = new HashMap<>();
    for (StructField field : input.fields()) {
      String key = field.name().toLowerCase(Locale.ROOT);
      String column = prefix + field.name();
      String duplicate = inputNames.put(key, column);
      if (duplicate != null) {
        throw TableErrors.createSchemaError(
            table,
            "The columns %s and %s differ only in case. Choose one with --schema."
                .formatted(duplicate, column));
      }
      Integer index = indexes.get(key);
      if (index == null) {
        StructField added =
            DataTypes.createStructField(field.name(), toNewType(column, field.dataType()), true);
        fields.add(
            field.getComment().isEmpty() ? added : added.withComment(field.getComment().get()));
      } else {
        StructField old = fields.get(index);
        DataType type = mergeTypes(column, old.dataType(), field.dataType());
        fields.set(index, new StructField(old.name(), type, old.nullable(), old.metadata()));
      }
    }
    return DataTypes.createStructType(fields);
  }

  private DataType toNewType(String column, DataType inputType) {
    DataType type = ValueReaders.getPhysicalType(inputType);
    if (type instanceof StructType struct && struct.fields().length > 0) {
      return mergeStructs(column + ".", new StructType(), struct);
    } else if (type instanceof ArrayType array) {
      return new ArrayType(toNewType(column + ".element", array.elementType()), true);
    } else if (type instanceof MapType map) {
      return new MapType(
          toNewType(column + ".key", map.keyType()),
          toNewType(column + ".value", map.valueType()),
          true);
    } else if (type instanceof StringType || type instanceof NullType) {
      return DataTypes.StringType;
    } else if (type instanceof DecimalType
        || STORABLE_TYPES.contains(type.typeName())
        || (format == TableFormat.PARQUET && type instanceof AnsiIntervalType)) {
      return type;
    }
    throw TableErrors.createSchemaError(
        table,
        "The column %1$s has the type %2$s, which this table cannot store. Read it as another type, with --schema or -o cloudFiles.schemaHints='%1$s STRING'."
            .formatted(column, type.sql()));
  }

  private DataType mergeTypes(String column, DataType stored, DataType inputType) {
    DataType input = ValueReaders.getPhysicalType(inputType);
    if (stored instanceof StructType to && input instanceof StructType from) {
      return mergeStructs(column + ".", to, from);
    } else if (stored instanceof ArrayType to && input instanceof ArrayType from) {
      return new ArrayType(
          mergeTypes(column + ".element", to.elementType(), from.elementType()), to.containsNull());
    } else if (stored instanceof MapType to && input instanceof MapType from) {
      return new MapType(
          mergeTypes(column + ".key", to.keyType(), from.keyType()),
          mergeTypes(column + ".value", to.valueType(), from.valueType()),
          to.valueContainsNull());
    } else if (stored.equals(input) || input instanceof NullType) {
      return stored;
    } else if (canWiden.test(stored, input)) {
      return input;
    }
    boolean isRounded = isRoundingCast(input, stored);
    if (isRounded || !isCheckedCast(input, stored)) {
      throw TableErrors.createSchemaError(
          table,
          "The column %1$s is read as %2$s, and %4$s the table's %3$s. Read it as that type, with --schema or -o cloudFiles.schemaHints='%1$s %3$s'."
              .formatted(
                  column,
                  input.sql(),
                  stored.sql(),
                  isRounded ? "would be rounded to" : "cannot be converted to"));
    }
    return stored;
  }

  private static boolean isRoundingCast(DataType from, DataType to) {
    boolean hasFraction = from instanceof FractionalType || from.typeName().startsWith("timestamp");
    boolean isCoarser = to instanceof NumericType || to instanceof DateType;
    return hasFraction && isCoarser && !Cast.canUpCast(from, to);
  }

  /** Returns whether the cast either keeps a value or throws. */
  private static boolean isCheckedCast(DataType from, DataType to) {
    if (VariantBytes.isVariant(from) || VariantBytes.isVariant(to)) {
      return false;
    }
    return from instanceof StringType
        ? Cast.canAnsiCast(from, to)
        : Cast.canANSIStoreAssign(from, to);
  }
}
