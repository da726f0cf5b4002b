package dev.longshore.table.write;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.format.value.ValueReaders;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Maps table fields to the Parquet types that Spark, Delta and Iceberg agree on. */
final class ParquetSchemas {
  private ParquetSchemas() {}

  static MessageType createSchema(List<WriteField> fields) {
    if (fields.isEmpty()) {
      throw new CloudFilesException(
          ErrorCode.CF_CANNOT_STORE_COLUMN,
          "The table has no column besides its partition columns. Partition by fewer columns.");
    }
    return new MessageType("spark_schema", convertFields(fields, ""));
  }

  static PrimitiveType createScalarType(DataType type) {
    return convertScalar(ValueReaders.getPhysicalType(type), Repetition.OPTIONAL, "").named("");
  }

  private static List<Type> convertFields(List<WriteField> fields, String prefix) {
    List<Type> types = new ArrayList<>();
    for (WriteField field : fields) {
      types.add(convertField(field, field.physicalName(), prefix + field.name()));
    }
    return types;
  }

  private static Type convertField(WriteField field, String name, String path) {
    DataType type = ValueReaders.getPhysicalType(field.type());
    Repetition repetition = field.isNullable() ? Repetition.OPTIONAL : Repetition.REQUIRED;
    List<WriteField> children = field.children();
    Type converted;
    if (type instanceof ArrayType) {
      Type element = convertField(children.get(0), "element", path + ".element");
      converted =
          Types.buildGroup(repetition)
              .as(LogicalTypeAnnotation.listType())
              .addField(new GroupType(Repetition.REPEATED, "list", element))
              .named(name);
    } else if (type instanceof MapType) {
      Type key = convertField(children.get(0), "key", path + ".key");
      Type value = convertField(children.get(1), "value", path + ".value");
      converted =
          Types.buildGroup(repetition)
              .as(LogicalTypeAnnotation.mapType())
              .addField(new GroupType(Repetition.REPEATED, "key_value", key, value))
              .named(name);
    } else if (!children.isEmpty()) {
      converted = new GroupType(repetition, name, convertFields(children, path + "."));
    } else if (field.isVariant()) {
      converted =
          Types.buildGroup(repetition)
              .as(LogicalTypeAnnotation.variantType((byte) 1))
              .addFields(convertFields(field.listVectorChildren(), "").toArray(Type[]::new))
              .named(name);
    } else {
      converted = convertScalar(type, repetition, path).named(name);
    }
    return field.fieldId() == WriteField.NO_ID ? converted : converted.withId(field.fieldId());
  }

  private static Types.PrimitiveBuilder<PrimitiveType> convertScalar(
      DataType type, Repetition repetition, String path) {
    if (type instanceof DateType) {
      return Types.primitive(INT32, repetition).as(LogicalTypeAnnotation.dateType());
    } else if (type instanceof TimestampType || type instanceof TimestampNTZType) {
      return Types.primitive(INT64, repetition)
          .as(LogicalTypeAnnotation.timestampType(type instanceof TimestampType, TimeUnit.MICROS));
    }
    return switch (ScalarKind.of(type)) {
      case VOID -> Types.primitive(BOOLEAN, repetition).as(LogicalTypeAnnotation.unknownType());
      case BOOLEAN -> Types.primitive(BOOLEAN, repetition);
      case BYTE -> Types.primitive(INT32, repetition).as(LogicalTypeAnnotation.intType(8, true));
      case SHORT -> Types.primitive(INT32, repetition).as(LogicalTypeAnnotation.intType(16, true));
      case INT -> Types.primitive(INT32, repetition);
      case LONG -> Types.primitive(INT64, repetition);
      case FLOAT -> Types.primitive(FLOAT, repetition);
      case DOUBLE -> Types.primitive(DOUBLE, repetition);
      case DECIMAL -> convertDecimal((DecimalType) type, repetition);
      case STRING -> Types.primitive(BINARY, repetition).as(LogicalTypeAnnotation.stringType());
      case BINARY -> Types.primitive(BINARY, repetition);
      case OTHER ->
          throw new CloudFilesException(
              ErrorCode.CF_CANNOT_STORE_COLUMN,
              "The column %s has the type %s, which Parquet cannot store. Read it as another type, with --schema or -o cloudFiles.schemaHints."
                  .formatted(path, type.sql()));
    };
  }

  private static Types.PrimitiveBuilder<PrimitiveType> convertDecimal(
      DecimalType type, Repetition repetition) {
    LogicalTypeAnnotation annotation =
        LogicalTypeAnnotation.decimalType(type.scale(), type.precision());
    if (type.precision() <= Decimal.MAX_LONG_DIGITS()) {
      boolean fitsInt = type.precision() <= Decimal.MAX_INT_DIGITS();
      return Types.primitive(fitsInt ? INT32 : INT64, repetition).as(annotation);
    }
    int width = BigInteger.TEN.pow(type.precision()).bitLength() / Byte.SIZE + 1;
    return Types.primitive(FIXED_LEN_BYTE_ARRAY, repetition).length(width).as(annotation);
  }
}
