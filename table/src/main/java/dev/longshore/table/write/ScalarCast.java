package dev.longshore.table.write;

import java.time.ZoneId;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/** Spark's ANSI cast between two scalar types, which throws on overflow and on malformed text. */
final class ScalarCast {
  private final Cast cast;

  ScalarCast(DataType from, DataType to, ZoneId timeZone) {
    this.cast =
        new Cast(
            new BoundReference(0, from, true), to, Option.apply(timeZone.getId()), EvalMode.ANSI());
  }

  /** Both {@code value} and the result are in Spark's internal representation. */
  Object castValue(Object value) {
    return cast.nullSafeEval(value);
  }
}
