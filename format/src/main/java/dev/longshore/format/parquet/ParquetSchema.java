package dev.longshore.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.shim.VariantBytes;
import dev.longshore.format.typed.UnsupportedContentException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A file's schema, without the annotations that Spark's reader cannot handle.
 *
 * @param physical the types that Spark's reader returns
 * @param logical the same with {@link LogicalType}s
 */
record ParquetSchema(MessageType parquet, StructType physical, StructType logical) {
  private static final int INT96_LENGTH = 12;

  /** {@code sparkSchemaJson}, if Spark wrote the file, has types that Parquet cannot express. */
  static ParquetSchema of(
      MessageType stored,
      @Nullable String sparkSchemaJson,
      ParquetLogicalTypes logicalTypes,
      ParquetToSparkSchemaConverter converter) {
    boolean hasLogicalTypes =
        stored.getColumns().stream()
            .anyMatch(column -> logicalTypes.findLogicalType(column.getPrimitiveType()) != null);
    Optional<StructType> converted =
        hasLogicalTypes
            ? Optional.empty()
            : tryConvert(() -> (StructType) DataType.fromJson(requireNonNull(sparkSchemaJson)))
                .filter(schema ->
                    List.of(schema.fieldNames())
                        .equals(stored.getFields().stream().map(Type::getName).toList()))
                .flatMap(schema ->
                    tryConvert(() ->
                        (StructType)
                            converter
                                .convertParquetColumn(
                                    stored, scala.Option.apply(StructTypes.normalizeFields(schema)))
                                .sparkType()))
                .or(() -> tryConvert(() -> converter.convert(stored)));
    if (converted.isPresent()) {
      return new ParquetSchema(stored, converted.get(), converted.get());
    }
    List<Type> fields =
        stored.getFields().stream()
            .map(field -> removeAnnotations(field, logicalTypes, converter))
            .toList();
    for (Type field : fields) {
      if (!isConvertible(field, converter)) {
        throw new UnsupportedContentException(
            "Spark has no type for the column " + field.getName(), null);
      }
    }
    MessageType readable = new MessageType(stored.getName(), fields);
    StructType physical = converter.convert(readable);
    return new ParquetSchema(
        readable,
        physical,
        (StructType)
            addLogicalTypes(physical, new ArrayDeque<>(stored.getColumns()), logicalTypes));
  }

  ParquetSchema selectFields(List<Integer> fields) {
    return new ParquetSchema(
        new MessageType(parquet.getName(), fields.stream().map(parquet::getType).toList()),
        StructTypes.of(fields.stream().map(i -> physical.fields()[i]).toList()),
        StructTypes.of(fields.stream().map(i -> logical.fields()[i]).toList()));
  }

  private static Type removeAnnotations(
      Type field, ParquetLogicalTypes logicalTypes, ParquetToSparkSchemaConverter converter) {
    if (!field.isPrimitive()) {
      List<Type> children =
          field.asGroupType().getFields().stream()
              .map(child -> removeAnnotations(child, logicalTypes, converter))
              .toList();
      GroupType group = field.asGroupType().withNewFields(children);
      return field.getLogicalTypeAnnotation() == null || isConvertible(group, converter)
          ? group
          : new GroupType(field.getRepetition(), field.getName(), children);
    }
    PrimitiveType leaf = field.asPrimitiveType();
    if (logicalTypes.findLogicalType(leaf) == null && isConvertible(leaf, converter)) {
      return leaf;
    }
    // INT96 is encoded like a fixed-length byte array.
    return leaf.getPrimitiveTypeName() == PrimitiveTypeName.INT96
        ? new PrimitiveType(
            leaf.getRepetition(),
            PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY,
            INT96_LENGTH,
            leaf.getName())
        : new PrimitiveType(
            leaf.getRepetition(),
            leaf.getPrimitiveTypeName(),
            leaf.getTypeLength(),
            leaf.getName());
  }

  /** Spark's scalar types and Parquet's leaf columns have the same depth-first order. */
  private static DataType addLogicalTypes(
      DataType type, Deque<ColumnDescriptor> leaves, ParquetLogicalTypes logicalTypes) {
    if (type instanceof StructType struct) {
      List<StructField> fields = new ArrayList<>();
      for (StructField field : struct.fields()) {
        fields.add(
            StructTypes.withType(field, addLogicalTypes(field.dataType(), leaves, logicalTypes)));
      }
      return StructTypes.of(fields);
    } else if (type instanceof ArrayType array) {
      return new ArrayType(addLogicalTypes(array.elementType(), leaves, logicalTypes), true);
    } else if (type instanceof MapType map) {
      return new MapType(
          addLogicalTypes(map.keyType(), leaves, logicalTypes),
          addLogicalTypes(map.valueType(), leaves, logicalTypes),
          true);
    }
    ColumnDescriptor leaf = leaves.removeFirst();
    if (VariantBytes.isVariant(type)) {
      int groupDepth = leaf.getPath().length - 1;
      leaves.removeIf(other ->
          other.getPath().length > groupDepth
              && Arrays.equals(other.getPath(), 0, groupDepth, leaf.getPath(), 0, groupDepth));
    }
    return Objects.requireNonNullElse(logicalTypes.findLogicalType(leaf.getPrimitiveType()), type);
  }

  private static boolean isConvertible(Type field, ParquetToSparkSchemaConverter converter) {
    return tryConvert(() -> converter.convert(new MessageType("field", field))).isPresent();
  }

  private static Optional<StructType> tryConvert(Supplier<StructType> conversion) {
    try {
      return Optional.of(conversion.get());
    } catch (Exception unsupportedType) {
      return Optional.empty();
    }
  }
}
