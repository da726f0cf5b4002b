package dev.longshore.spark.sql.syntax;

/** A condition on each row. A row violates it unless it is true, so also if it is null. */
public record Expectation(String name, String condition, Action action) {
  /** What happens to a row that violates the condition. */
  public enum Action {
    KEEP_ROW,
    DROP_ROW,
    FAIL_UPDATE
  }

  /** Returns a SQL expression that is never null. */
  public String toViolationSql() {
    return "NOT coalesce((%s), false)".formatted(condition);
  }
}
