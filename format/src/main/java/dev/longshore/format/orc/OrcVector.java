package dev.longshore.format.orc;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Presents an ORC vector to Spark. Spark's own adapter has no unions and drops nanoseconds. */
final class OrcVector extends ColumnVector {
  private final org.apache.hadoop.hive.ql.exec.vector.ColumnVector vector;
  private final IntSupplier valueCount;
  private final boolean isProleptic;
  private final OrcVector[] children;

  /** Unless {@code isProleptic}, dates and timestamps are rebased from the Julian calendar. */
  OrcVector(
      DataType physicalType,
      org.apache.hadoop.hive.ql.exec.vector.ColumnVector vector,
      IntSupplier valueCount,
      boolean isProleptic) {
    super(physicalType);
    this.vector = vector;
    this.valueCount = valueCount;
    this.isProleptic = isProleptic;
    if (vector instanceof ListColumnVector list) {
      children =
          new OrcVector[] {
            new OrcVector(
                ((ArrayType) physicalType).elementType(),
                list.child,
                () -> list.childCount,
                isProleptic)
          };
    } else if (vector instanceof MapColumnVector map) {
      MapType mapType = (MapType) physicalType;
      children =
          new OrcVector[] {
            new OrcVector(mapType.keyType(), map.keys, () -> map.childCount, isProleptic),
            new OrcVector(mapType.valueType(), map.values, () -> map.childCount, isProleptic)
          };
    } else {
      StructField[] fields =
          physicalType instanceof StructType struct ? struct.fields() : new StructField[0];
      children = new OrcVector[fields.length];
      Arrays.setAll(
          children,
          index ->
              new OrcVector(
                  fields[index].dataType(),
                  getFieldVector(vector, index),
                  valueCount,
                  isProleptic));
    }
  }

  /** A union's members are null unless selected. Both parts of a timestamp use its own vector. */
  private static org.apache.hadoop.hive.ql.exec.vector.ColumnVector getFieldVector(
      org.apache.hadoop.hive.ql.exec.vector.ColumnVector parent, int index) {
    if (parent instanceof StructColumnVector struct) {
      return struct.fields[index];
    }
    return parent instanceof UnionColumnVector union ? union.fields[index] : parent;
  }

  @Override
  public boolean hasNull() {
    return !vector.noNulls;
  }

  @Override
  public int numNulls() {
    return vector.noNulls
        ? 0
        : (int) IntStream.range(0, valueCount.getAsInt()).filter(this::isNullAt).count();
  }

  @Override
  public boolean isNullAt(int row) {
    return !vector.noNulls && vector.isNull[toIndex(row)];
  }

  @Override
  public boolean getBoolean(int row) {
    return getLong(row) != 0;
  }

  @Override
  public byte getByte(int row) {
    return (byte) getLong(row);
  }

  @Override
  public short getShort(int row) {
    return (short) getLong(row);
  }

  @Override
  public int getInt(int row) {
    if (vector instanceof TimestampColumnVector timestamps) {
      return timestamps.nanos[toIndex(row)] % 1000;
    }
    int value = (int) getLong(row);
    return vector instanceof DateColumnVector && !isProleptic
        ? RebaseDateTime.rebaseJulianToGregorianDays(value)
        : value;
  }

  @Override
  public long getLong(int row) {
    int index = toIndex(row);
    if (!(vector instanceof TimestampColumnVector timestamps)) {
      return ((LongColumnVector) vector).vector[index];
    }
    return isProleptic
        ? TimeUnit.SECONDS.toMicros(Math.floorDiv(timestamps.time[index], 1000))
            + timestamps.nanos[index] / 1000
        : DateTimeUtils.fromJavaTimestamp(timestamps.asScratchTimestamp(index));
  }

  @Override
  public float getFloat(int row) {
    return (float) getDouble(row);
  }

  @Override
  public double getDouble(int row) {
    return ((DoubleColumnVector) vector).vector[toIndex(row)];
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    return isNullAt(row)
        ? null
        : Decimal.apply(
            ((DecimalColumnVector) vector).vector[toIndex(row)].getHiveDecimal().bigDecimalValue(),
            precision,
            scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    BytesColumnVector bytes = (BytesColumnVector) vector;
    int index = toIndex(row);
    return isNullAt(row)
        ? null
        : UTF8String.fromBytes(bytes.vector[index], bytes.start[index], bytes.length[index]);
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    BytesColumnVector bytes = (BytesColumnVector) vector;
    int index = toIndex(row);
    return isNullAt(row)
        ? null
        : Arrays.copyOfRange(
            bytes.vector[index], bytes.start[index], bytes.start[index] + bytes.length[index]);
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    ListColumnVector list = (ListColumnVector) vector;
    int index = toIndex(row);
    return isNullAt(row)
        ? null
        : new ColumnarArray(children[0], (int) list.offsets[index], (int) list.lengths[index]);
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    MapColumnVector map = (MapColumnVector) vector;
    int index = toIndex(row);
    return isNullAt(row)
        ? null
        : new ColumnarMap(
            children[0], children[1], (int) map.offsets[index], (int) map.lengths[index]);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return children[ordinal];
  }

  @Override
  public void close() {}

  private int toIndex(int row) {
    return vector.isRepeating ? 0 : row;
  }
}
