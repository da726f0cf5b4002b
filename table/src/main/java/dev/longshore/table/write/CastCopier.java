package dev.longshore.table.write;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.format.value.MutableColumnVector;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Casts scalars to the table's type, and fails on a value that the cast would round or truncate.
 */
final class CastCopier extends ValueCopier {
  /** Spark's cast of a string to a date ignores whatever follows a space or a T. */
  private static final Pattern DATE_WITHOUT_TIME = Pattern.compile("[^ T]*([ T][0:.]*)?");

  private static final int MAX_QUOTED_LENGTH = 100;

  private final DataType from;
  private final DataType to;
  private final String path;
  private final ScalarCast cast;
  private final ScalarCopier resultCopier;
  private final GenericInternalRow resultRow = new GenericInternalRow(1);

  CastCopier(DataType from, DataType to, String path, ZoneId timeZone) {
    this.from = from;
    this.to = to;
    this.path = path;
    this.cast = new ScalarCast(from, to, timeZone);
    this.resultCopier = new ScalarCopier(to);
  }

  @Override
  boolean isIdentity() {
    return false;
  }

  @Override
  long copyPresentValue(
      SpecializedGetters source, int ordinal, MutableColumnVector target, int row) {
    Object value = source.get(ordinal, from);
    boolean isExact;
    try {
      Object result = cast.castValue(value);
      resultRow.update(0, result);
      isExact = isExact(value, result);
    } catch (RuntimeException e) {
      throw createValueError(value, e);
    }
    if (!isExact) {
      throw createValueError(value, null);
    }
    return resultCopier.copyPresentValue(resultRow, 0, target, row);
  }

  private boolean isExact(Object value, Object result) {
    if (from instanceof IntegralType && (result instanceof Float || result instanceof Double)) {
      BigDecimal stored = new BigDecimal(((Number) result).doubleValue());
      return stored.compareTo(BigDecimal.valueOf(((Number) value).longValue())) == 0;
    } else if (result instanceof Decimal decimal && !(value instanceof Boolean)) {
      return decimal.toJavaBigDecimal().compareTo(new BigDecimal(value.toString().trim())) == 0;
    } else if (value instanceof UTF8String text && to instanceof DateType) {
      return DATE_WITHOUT_TIME.matcher(text.toString().trim()).matches();
    }
    return true;
  }

  private CloudFilesException createValueError(Object value, @Nullable Exception cause) {
    String text = value.toString();
    String quoted =
        text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text;
    return new CloudFilesException(
        ErrorCode.CF_CANNOT_STORE_VALUE,
        "The column %1$s has the %2$s value '%4$s', which the table's %3$s cannot hold. Change the column's type, or rescue such values with -o cloudFiles.schemaHints='%1$s %3$s'."
            .formatted(path, from.sql(), to.sql(), quoted),
        cause);
  }
}
