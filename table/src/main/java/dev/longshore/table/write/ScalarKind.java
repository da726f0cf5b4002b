package dev.longshore.table.write;

import dev.longshore.format.value.ValueReaders;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** How Spark represents the values of a scalar type. */
enum ScalarKind {
  VOID,
  BOOLEAN,
  BYTE,
  SHORT,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  DECIMAL,
  STRING,
  BINARY,
  /** A nested type, a variant, or a type that cannot be stored. */
  OTHER;

  static ScalarKind of(DataType dataType) {
    DataType type = ValueReaders.getPhysicalType(dataType);
    if (type instanceof StringType) {
      return STRING;
    } else if (type instanceof LongType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType
        || type instanceof DayTimeIntervalType) {
      return LONG;
    } else if (type instanceof IntegerType
        || type instanceof DateType
        || type instanceof YearMonthIntervalType) {
      return INT;
    } else if (type instanceof DoubleType) {
      return DOUBLE;
    } else if (type instanceof BooleanType) {
      return BOOLEAN;
    } else if (type instanceof DecimalType) {
      return DECIMAL;
    } else if (type instanceof FloatType) {
      return FLOAT;
    } else if (type instanceof ShortType) {
      return SHORT;
    } else if (type instanceof ByteType) {
      return BYTE;
    } else if (type instanceof BinaryType) {
      return BINARY;
    }
    return type instanceof NullType ? VOID : OTHER;
  }
}
