package dev.longshore.format.schema;

import java.util.Collection;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VarcharType;
import org.jspecify.annotations.Nullable;

/** Builds Spark's struct types without Scala collections, which differ between Spark versions. */
public final class StructTypes {
  public static final StructType EMPTY = new StructType();

  private StructTypes() {}

  public static StructType of(Collection<StructField> fields) {
    return new StructType(fields.toArray(StructField[]::new));
  }

  /** A nullable field with no metadata. */
  public static StructField createField(String name, DataType type) {
    return new StructField(name, type, true, Metadata.empty());
  }

  public static StructField withType(StructField field, DataType type) {
    return new StructField(field.name(), type, true, field.metadata());
  }

  /** The type of a struct's field; null if there is no such struct or field. */
  public static @Nullable DataType findFieldType(@Nullable DataType parent, String name) {
    return parent instanceof StructType struct && struct.getFieldIndex(name).isDefined()
        ? struct.apply(name).dataType()
        : null;
  }

  public static StructType filterFields(StructType struct, Predicate<StructField> kept) {
    return of(Stream.of(struct.fields()).filter(kept).toList());
  }

  public static StructType concatFields(StructType first, StructType second) {
    return of(Stream.concat(Stream.of(first.fields()), Stream.of(second.fields())).toList());
  }

  /** The struct with no metadata, all fields nullable, and no length limits on strings. */
  public static StructType normalizeFields(StructType struct) {
    return transformFields(struct, field -> createField(field.name(), field.dataType()));
  }

  /** Replaces the null type, which no table can store, with {@code STRING} at every depth. */
  public static StructType withNullsAsStrings(StructType struct) {
    return transformFields(struct, field -> withType(field, withNullsAsStrings(field.dataType())));
  }

  private static DataType withNullsAsStrings(DataType type) {
    if (type instanceof ArrayType array) {
      return new ArrayType(withNullsAsStrings(array.elementType()), true);
    } else if (type instanceof MapType map) {
      return new MapType(
          withNullsAsStrings(map.keyType()), withNullsAsStrings(map.valueType()), true);
    }
    return type instanceof NullType ? DataTypes.StringType : type;
  }

  /** Transforms every field at every depth. As in Spark's file sources, all become nullable. */
  static StructType transformFields(StructType struct, UnaryOperator<StructField> change) {
    return of(
        Stream.of(struct.fields())
            .map(field -> change.apply(withType(field, transformType(field.dataType(), change))))
            .toList());
  }

  private static DataType transformType(DataType type, UnaryOperator<StructField> change) {
    if (type instanceof StructType struct) {
      return transformFields(struct, change);
    } else if (type instanceof ArrayType array) {
      return new ArrayType(transformType(array.elementType(), change), true);
    } else if (type instanceof MapType map) {
      return new MapType(
          transformType(map.keyType(), change), transformType(map.valueType(), change), true);
    }
    return type instanceof CharType || type instanceof VarcharType ? DataTypes.StringType : type;
  }
}
