package dev.longshore.format.orc;

import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.typed.LogicalType;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.datasources.orc.OrcUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Converts ORC types to Spark's. */
final class OrcTypes {
  /** A timestamp as {@link OrcVector} returns it: microseconds, and the remaining nanoseconds. */
  private static final StructType TIMESTAMP_PARTS =
      StructTypes.EMPTY.add("micros", DataTypes.LongType).add("nanos", DataTypes.IntegerType);

  private OrcTypes() {}

  /** Files that Spark wrote have no nanoseconds, so their timestamps need no conversion. */
  static DataType toSparkType(TypeDescription type, boolean isSparkFile) {
    List<DataType> children =
        type.getCategory().isPrimitive()
            ? List.of()
            : type.getChildren().stream().map(child -> toSparkType(child, isSparkFile)).toList();
    return switch (type.getCategory()) {
      case STRUCT -> createStruct(children, type.getFieldNames()::get);
      // Spark uses the same field names for Avro unions.
      case UNION -> createStruct(children, index -> "member" + index);
      case LIST -> new ArrayType(children.get(0), true);
      case MAP -> new MapType(children.get(0), children.get(1), true);
      case TIMESTAMP, TIMESTAMP_INSTANT ->
          isSparkFile
              ? DataTypes.TimestampType
              : LogicalType.ofTimestamp(
                  TIMESTAMP_PARTS, DataTypes.TimestampType, OrcTypes::toInstant);
      case CHAR, VARCHAR -> DataTypes.StringType;
      default -> toScalarType(type);
    };
  }

  /** A CHAR's statistics have padding that its values lack, and a union's members have no names. */
  static boolean supportsFilters(TypeDescription type) {
    return switch (type.getCategory()) {
      case CHAR, UNION -> false;
      case STRUCT -> type.getChildren().stream().allMatch(OrcTypes::supportsFilters);
      default -> true;
    };
  }

  private static DataType toScalarType(TypeDescription type) {
    DataType scalar =
        OrcUtils.toCatalystSchema(TypeDescription.createStruct().addField("value", type.clone()))
            .fields()[0]
            .dataType();
    return LogicalType.isSparkTime(scalar) ? LogicalType.ofTime(TimeUnit.NANOSECONDS) : scalar;
  }

  private static StructType createStruct(List<DataType> types, IntFunction<String> names) {
    return StructTypes.of(
        IntStream.range(0, types.size())
            .mapToObj(index -> StructTypes.createField(names.apply(index), types.get(index)))
            .toList());
  }

  private static Instant toInstant(Object value) {
    InternalRow parts = (InternalRow) value;
    return DateTimeUtils.microsToInstant(parts.getLong(0)).plusNanos(parts.getInt(1));
  }
}
