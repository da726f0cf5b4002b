package dev.longshore.table.commit.iceberg;

import dev.longshore.core.store.Location;
import dev.longshore.table.commit.TableErrors;
import dev.longshore.table.write.WriteField;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** Converts between Iceberg's types and values and the writer's. */
final class IcebergFields {
  /** Spark has no type for the others, or stores it differently. */
  private static final Set<Type.TypeID> WRITABLE_TYPES =
      EnumSet.of(
          Type.TypeID.BOOLEAN,
          Type.TypeID.INTEGER,
          Type.TypeID.LONG,
          Type.TypeID.FLOAT,
          Type.TypeID.DOUBLE,
          Type.TypeID.DECIMAL,
          Type.TypeID.DATE,
          Type.TypeID.TIMESTAMP,
          Type.TypeID.STRING,
          Type.TypeID.BINARY,
          Type.TypeID.VARIANT,
          Type.TypeID.STRUCT,
          Type.TypeID.LIST,
          Type.TypeID.MAP);

  private IcebergFields() {}

  static void checkWritable(Location table, Schema schema) {
    for (Types.NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
      String column = schema.findColumnName(field.fieldId());
      if (!WRITABLE_TYPES.contains(field.type().typeId())) {
        throw TableErrors.createUnsupportedFeatureError(
            table, "the column %s of type %s".formatted(column, field.type()));
      } else if (field.writeDefaultLiteral() != null) {
        throw TableErrors.createUnsupportedFeatureError(
            table, "a default value for the column " + column);
      }
    }
  }

  static List<WriteField> listWriteFields(Type type) {
    if (!type.isNestedType()) {
      return List.of();
    }
    return type.asNestedType().fields().stream()
        .map(field ->
            new WriteField(
                field.name(),
                field.name(),
                field.fieldId(),
                SparkSchemaUtil.convert(field.type()),
                field.isOptional(),
                listWriteFields(field.type())))
        .toList();
  }

  /** Returns whether Iceberg promotes a column of type {@code from} to {@code to}. */
  static boolean canPromote(DataType from, DataType to) {
    if (from instanceof DecimalType narrow && to instanceof DecimalType wide) {
      return narrow.scale() == wide.scale() && narrow.precision() < wide.precision();
    }
    return (from.equals(DataTypes.IntegerType) && to.equals(DataTypes.LongType))
        || (from.equals(DataTypes.FloatType) && to.equals(DataTypes.DoubleType));
  }

  /** Converts a bound or partition value, which may predate a promotion to {@code type}. */
  static @Nullable Object toIcebergValue(Type type, @Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    } else if (value instanceof Integer number && type.typeId() == Type.TypeID.LONG) {
      return number.longValue();
    } else if (value instanceof Float number && type.typeId() == Type.TypeID.DOUBLE) {
      return number.doubleValue();
    }
    return value;
  }
}
