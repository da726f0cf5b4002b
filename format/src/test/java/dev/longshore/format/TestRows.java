package dev.longshore.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.format.shim.ScalaCollections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Formats and compares rows. */
public final class TestRows {
  private TestRows() {}

  /** Compares as multisets, so that a duplicate row fails. A row is written {@code a|b|null}. */
  public static void assertRows(List<Row> rows, String... expected) {
    assertThat(rows.stream().map(TestRows::formatRow)).containsExactlyInAnyOrder(expected);
  }

  public static void assertRows(Dataset<Row> table, String... expected) {
    assertRows(table.collectAsList(), expected);
  }

  /** A row as {@code a|b|null}, with a struct as {@code {a|b}} and an array as {@code [a|b]}. */
  public static String formatRow(Row row) {
    return joinValues(IntStream.range(0, row.size()).mapToObj(row::get));
  }

  private static String joinValues(Stream<?> values) {
    return values.map(TestRows::formatValue).collect(Collectors.joining("|"));
  }

  private static String formatValue(Object value) {
    if (value instanceof Row row) {
      return "{" + formatRow(row) + "}";
    } else if (value instanceof scala.collection.Seq<?> items) {
      return "[" + joinValues(ScalaCollections.toList(items).stream()) + "]";
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
  }
}
