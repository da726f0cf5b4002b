package dev.longshore.spark.sql.syntax;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.util.QuotingUtils;

/** A possibly qualified name, without quotes. */
public record TableName(List<String> parts) {
  public String toSql() {
    return parts.stream().map(SqlText::quoteName).collect(Collectors.joining("."));
  }

  @Override
  public String toString() {
    return parts.stream().map(QuotingUtils::quoteIfNeeded).collect(Collectors.joining("."));
  }
}
