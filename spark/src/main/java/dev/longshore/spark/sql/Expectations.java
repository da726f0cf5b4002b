package dev.longshore.spark.sql;

import static dev.longshore.spark.sql.syntax.SqlText.quoteString;

import dev.longshore.core.ErrorCode;
import dev.longshore.spark.sql.syntax.Expectation;
import dev.longshore.spark.sql.syntax.SqlText;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Applies expectations to rows. */
final class Expectations {
  /** The observed metric that has each expectation's violation count, in order. */
  static final String METRIC_NAME = "longshore_expectations";

  private Expectations() {}

  static Dataset<Row> countViolations(Dataset<Row> rows, List<Expectation> expectations) {
    List<Column> counts =
        expectations.stream()
            .map(it -> functions.expr("count_if(" + it.toViolationSql() + ")").as(it.name()))
            .toList();
    return counts.isEmpty()
        ? rows
        : rows.observe(METRIC_NAME, counts.get(0), counts.stream().skip(1).toArray(Column[]::new));
  }

  /** A row fails the update even if another expectation would drop it. */
  static Dataset<Row> enforceActions(Dataset<Row> rows, List<Expectation> expectations) {
    // Spark 3.5 does not expand a star in a filter.
    String rowSql =
        Stream.of(rows.columns())
            .map(SqlText::quoteName)
            .collect(Collectors.joining(", ", "struct(", ")"));
    String failures =
        expectations.stream()
            .filter(it -> it.action() == Expectation.Action.FAIL_UPDATE)
            .map(it -> " WHEN %s THEN %s".formatted(it.toViolationSql(), toRaiseSql(it, rowSql)))
            .collect(Collectors.joining());
    String drops =
        expectations.stream()
            .filter(it -> it.action() == Expectation.Action.DROP_ROW)
            .map(it -> " WHEN %s THEN false".formatted(it.toViolationSql()))
            .collect(Collectors.joining());
    return failures.isEmpty() && drops.isEmpty()
        ? rows
        : rows.filter("CASE" + failures + drops + " ELSE true END");
  }

  private static String toRaiseSql(Expectation expectation, String rowSql) {
    return RowErrors.toRaiseSql(
        ErrorCode.CF_SQL_CONSTRAINT_VIOLATED,
        quoteString(
            "A row violates %s (%s): ".formatted(expectation.name(), expectation.condition())),
        "left(to_json(" + rowSql + "), 500)",
        quoteString(". Correct the data or the constraint, and run the statement again."));
  }
}
