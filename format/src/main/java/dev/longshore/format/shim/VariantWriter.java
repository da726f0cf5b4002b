package dev.longshore.format.shim;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.ArrayList;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.types.variant.VariantBuilder;

/**
 * Builds one {@code VARIANT} value. A value that is too large, or that has a duplicate key, throws
 * a {@link RuntimeException}.
 */
@Spark4Only
public final class VariantWriter {
  private final VariantBuilder builder = new VariantBuilder(false);
  private final ArrayList<VariantBuilder.FieldEntry> fields = new ArrayList<>();

  public static boolean allowsDuplicateKeys() {
    return Boolean.parseBoolean(
        SQLConf.get().getConfString("spark.sql.variant.allowDuplicateKeys", "false"));
  }

  /** Parses the value at the current token, and leaves {@code parser} on its last token. */
  public static VariantBytes fromJson(JsonParser parser, boolean allowsDuplicateKeys)
      throws IOException {
    return toBytes(VariantBuilder.parseJson(parser, allowsDuplicateKeys));
  }

  /** Makes the next value a field of the object that {@link #finishObject} returns. */
  public void startField(String name) {
    fields.add(new VariantBuilder.FieldEntry(name, builder.addKey(name), builder.getWritePos()));
  }

  public void appendNull() {
    builder.appendNull();
  }

  /** Appends a scalar in the narrowest form that a variant has for its vector's type. */
  public void append(ColumnVector vector, int row) {
    DataType type = vector.dataType();
    if (type instanceof IntegerType || type instanceof LongType) {
      builder.appendLong(type instanceof LongType ? vector.getLong(row) : vector.getInt(row));
    } else if (type instanceof DecimalType decimal) {
      builder.appendDecimal(
          vector.getDecimal(row, decimal.precision(), decimal.scale()).toJavaBigDecimal());
    } else if (type instanceof DoubleType) {
      builder.appendDouble(vector.getDouble(row));
    } else if (type instanceof BooleanType) {
      builder.appendBoolean(vector.getBoolean(row));
    } else if (type instanceof DateType) {
      builder.appendDate(vector.getInt(row));
    } else if (type instanceof TimestampType) {
      builder.appendTimestamp(vector.getLong(row));
    } else if (type instanceof TimestampNTZType) {
      builder.appendTimestampNtz(vector.getLong(row));
    } else {
      builder.appendString(vector.getUTF8String(row).toString());
    }
  }

  public VariantBytes finishScalar() {
    return toBytes(builder.result());
  }

  public VariantBytes finishObject() {
    builder.finishWritingObject(0, fields);
    return toBytes(builder.result());
  }

  private static VariantBytes toBytes(Variant variant) {
    return new VariantBytes(variant.getValue(), variant.getMetadata());
  }
}
