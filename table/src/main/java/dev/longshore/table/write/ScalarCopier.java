package dev.longshore.table.write;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.format.value.MutableColumnVector;
import java.time.ZoneId;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Copies scalars whose representation in a vector is the same for the input and the table. */
final class ScalarCopier extends ValueCopier {
  private final DataType type;
  private final ScalarKind kind;

  ScalarCopier(DataType type) {
    this.type = type;
    this.kind = ScalarKind.of(type);
  }

  static ValueCopier of(DataType from, DataType to, String path, ZoneId timeZone) {
    ScalarKind fromKind = ScalarKind.of(from);
    if (fromKind == ScalarKind.VOID || hasSameRepresentation(from, to)) {
      return new ScalarCopier(from);
    }
    if (fromKind == ScalarKind.OTHER
        || ScalarKind.of(to) == ScalarKind.OTHER
        || !Cast.canAnsiCast(from, to)) {
      throw new CloudFilesException(
          ErrorCode.CF_CANNOT_STORE_COLUMN,
          "The column %1$s is read as %2$s, which cannot be converted to the table's %3$s. Read it as that type, with --schema or -o cloudFiles.schemaHints='%1$s %3$s'."
              .formatted(path, from.sql(), to.sql()));
    }
    return new CastCopier(from, to, path, timeZone);
  }

  private static boolean hasSameRepresentation(DataType from, DataType to) {
    if (from instanceof IntegralType && to instanceof IntegralType) {
      return from.defaultSize() <= to.defaultSize();
    } else if (from instanceof DecimalType narrow && to instanceof DecimalType wide) {
      return narrow.scale() == wide.scale() && narrow.precision() <= wide.precision();
    }
    return from.equals(to)
        || (ScalarKind.of(from) == ScalarKind.STRING && ScalarKind.of(to) == ScalarKind.STRING);
  }

  @Override
  boolean isIdentity() {
    return kind != ScalarKind.VOID;
  }

  @Override
  long copyPresentValue(
      SpecializedGetters source, int ordinal, MutableColumnVector target, int row) {
    switch (kind) {
      case BOOLEAN -> target.setLong(row, source.getBoolean(ordinal) ? 1 : 0);
      case BYTE -> target.setLong(row, source.getByte(ordinal));
      case SHORT -> target.setLong(row, source.getShort(ordinal));
      case INT -> target.setLong(row, source.getInt(ordinal));
      case LONG -> target.setLong(row, source.getLong(ordinal));
      case FLOAT -> target.setDouble(row, source.getFloat(ordinal));
      case DOUBLE -> target.setDouble(row, source.getDouble(ordinal));
      case DECIMAL -> copyDecimal(source, ordinal, target, row);
      case STRING -> {
        return copyString(source.getUTF8String(ordinal), target, row);
      }
      case BINARY -> {
        byte[] bytes = source.getBinary(ordinal);
        target.setBytes(row, bytes);
        return bytes.length;
      }
      case VOID, OTHER -> throw new IllegalStateException("Cannot copy a value of " + type.sql());
    }
    return 0;
  }

  private void copyDecimal(
      SpecializedGetters source, int ordinal, MutableColumnVector target, int row) {
    DecimalType decimalType = (DecimalType) type;
    Decimal value = source.getDecimal(ordinal, decimalType.precision(), decimalType.scale());
    if (decimalType.precision() <= Decimal.MAX_LONG_DIGITS()
        && value.scale() == decimalType.scale()) {
      target.setLong(row, value.toUnscaledLong());
    } else {
      target.setBytes(
          row,
          value.toJavaBigDecimal().setScale(decimalType.scale()).unscaledValue().toByteArray());
    }
  }

  private static int copyString(UTF8String text, MutableColumnVector target, int row) {
    if (text.getBaseObject() instanceof byte[] bytes) {
      int start = (int) (text.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET);
      target.setBytes(row, bytes, start, start + text.numBytes());
    } else {
      target.setBytes(row, text.getBytes());
    }
    return text.numBytes();
  }
}
