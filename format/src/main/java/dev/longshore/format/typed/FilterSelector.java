package dev.longshore.format.typed;

import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.typed.ValueConverter.FieldMapping;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualNullSafe;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.sources.IsNull;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Not;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.sources.StringContains;
import org.apache.spark.sql.sources.StringEndsWith;
import org.apache.spark.sql.sources.StringStartsWith;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import scala.Product;

/**
 * Selects the filters that may be tested against a file's statistics. Every row that passes the
 * query's filters after conversion also passes the selected ones as it is stored.
 *
 * @param statisticsRevealNaN whether a part of the file that has a NaN is never skipped. Spark
 *     orders NaN above all numbers, and many writers leave it out of the maximum
 */
record FilterSelector(ReadPlan plan, StructType file, boolean statisticsRevealNaN) {
  /** Earlier dates depend on the writer's calendar and time zone rules. */
  private static final int MIN_YEAR = 1901;

  private static final Set<Class<?>> TESTS =
      Set.of(
          IsNull.class,
          IsNotNull.class,
          StringStartsWith.class,
          StringEndsWith.class,
          StringContains.class);
  private static final Map<Class<?>, BiFunction<String, Object, Filter>> COMPARISONS =
      Map.of(
          EqualTo.class,
          EqualTo::new,
          EqualNullSafe.class,
          EqualNullSafe::new,
          LessThan.class,
          LessThan::new,
          LessThanOrEqual.class,
          LessThanOrEqual::new,
          GreaterThan.class,
          GreaterThan::new,
          GreaterThanOrEqual.class,
          GreaterThanOrEqual::new);

  List<Filter> selectFilters(List<Filter> filters) {
    return filters.stream().flatMap(filter -> selectFilter(filter, false).stream()).toList();
  }

  /**
   * Under a negation the result must be equivalent to {@code filter}; elsewhere it may be weaker.
   */
  private Optional<Filter> selectFilter(Filter filter, boolean isNegated) {
    if (filter instanceof And and) {
      Optional<Filter> left = selectFilter(and.left(), isNegated);
      Optional<Filter> right = selectFilter(and.right(), isNegated);
      if (left.isPresent() && right.isPresent()) {
        return Optional.of(new And(left.get(), right.get()));
      }
      return isNegated ? Optional.empty() : left.or(() -> right);
    } else if (filter instanceof Or or) {
      return selectFilter(or.left(), isNegated)
          .flatMap(left -> selectFilter(or.right(), isNegated).map(right -> new Or(left, right)));
    } else if (filter instanceof Not not) {
      return selectFilter(not.child(), true).map(Not::new);
    } else if (filter.references().length != 1) {
      return Optional.empty();
    }
    List<String> path = List.of(filter.v2references()[0]);
    // ORC does not count a null struct among the nulls of its fields.
    if (path.size() > 1 && (isNegated || filter instanceof IsNull)) {
      return Optional.empty();
    }
    return findStoredType(path, file, plan.spec().dataSchema())
        .flatMap(type -> selectCondition(filter, type, isNegated));
  }

  /**
   * Returns empty unless the column's values are exactly those of the file's field of that name.
   */
  private Optional<DataType> findStoredType(List<String> path, DataType stored, DataType column) {
    if (path.isEmpty()) {
      boolean isWidened = stored.equals(DataTypes.IntegerType) && column.equals(DataTypes.LongType);
      return stored.equals(column) || isWidened ? Optional.of(stored) : Optional.empty();
    }
    if (stored instanceof StructType from && column instanceof StructType to) {
      for (FieldMapping field : new ConverterFactory(plan, false).mapFields(from, to)) {
        if (field.targetIndex() >= 0
            && to.fields()[field.targetIndex()].name().equals(path.get(0))
            && field.name().equalsIgnoreCase(path.get(0))
            && (path.size() > 1 || !field.mayRescue())) {
          return findStoredType(
              path.subList(1, path.size()),
              from.fields()[field.sourceIndex()].dataType(),
              to.fields()[field.targetIndex()].dataType());
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Filter> selectCondition(Filter filter, DataType stored, boolean isNegated) {
    if (TESTS.contains(filter.getClass())) {
      return Optional.of(filter);
    }
    boolean isFloatingPoint = stored instanceof FloatType || stored instanceof DoubleType;
    boolean isTimestamp = stored instanceof TimestampType || stored instanceof TimestampNTZType;
    boolean hasNoUpperBound = filter instanceof GreaterThan || filter instanceof GreaterThanOrEqual;
    if ((isNegated && (isFloatingPoint || isTimestamp))
        || (isFloatingPoint && hasNoUpperBound && !statisticsRevealNaN)) {
      return Optional.empty();
    }
    String name = filter.references()[0];
    if (filter instanceof In in) {
      Object[] values =
          Stream.of(in.values()).map(value -> toStoredValue(value, stored, false)).toArray();
      return Arrays.asList(values).contains(null)
          ? Optional.empty()
          : Optional.of(new In(name, values));
    }
    // For a column in milliseconds, the value is rounded down.
    BiFunction<String, Object, Filter> comparison =
        COMPARISONS.get(
            isTimestamp && filter instanceof LessThan ? LessThanOrEqual.class : filter.getClass());
    if (comparison == null) {
      return Optional.empty();
    }
    boolean isStrict = filter instanceof LessThan || filter instanceof GreaterThan;
    return Optional.ofNullable(
            toStoredValue(((Product) filter).productElement(1), stored, isStrict))
        .map(value -> comparison.apply(name, value));
  }

  /** Returns null for a value that the file's library would compare differently from Spark. */
  private static @Nullable Object toStoredValue(
      @Nullable Object value, DataType stored, boolean isStrict) {
    if (value instanceof Long number && stored.equals(DataTypes.IntegerType)) {
      return number == number.intValue() ? (Object) number.intValue() : null;
    } else if (value instanceof Float || value instanceof Double) {
      double number = ((Number) value).doubleValue();
      // Spark's zeros are equal, but a library orders -0.0 before 0.0.
      boolean isAmbiguous = number == 0 && !(isStrict && Double.compare(number, 0.0) == 0);
      return Double.isNaN(number) || isAmbiguous ? null : value;
    }
    return getYear(value) < MIN_YEAR ? null : value;
  }

  private static int getYear(@Nullable Object value) {
    if (value instanceof Date date) {
      return date.toLocalDate().getYear();
    } else if (value instanceof Timestamp timestamp) {
      return getYear(timestamp.toInstant());
    } else if (value instanceof Instant instant) {
      return instant.atOffset(ZoneOffset.UTC).getYear();
    }
    return value instanceof LocalDate date ? date.getYear() : Integer.MAX_VALUE;
  }
}
