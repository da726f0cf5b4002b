package dev.longshore.format.csv;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of a file under one syntax, with long values truncated.
 *
 * @param irregularCount the number of rows that did not have the expected field count
 */
record CsvSample(CsvSyntax syntax, List<List<String>> rows, int irregularCount) {
  private static final Pattern NUMBER = Pattern.compile("\\s*+[-+]?\\d[\\d.,:/ T-]*+");
  private static final Pattern DECIMAL_COMMA = Pattern.compile("\\s*+[-+]?[\\d. ]++,\\d++\\s*+");

  /** How many later rows have the width of the first, from worst to best. */
  enum Consistency {
    ONE_COLUMN,
    FEW_ROWS,
    MOST_ROWS,
    ALL_ROWS
  }

  String getDelimiter() {
    return syntax.delimiter();
  }

  List<String> getFirstRow() {
    return rows.isEmpty() ? List.of() : rows.get(0);
  }

  List<List<String>> getBodyRows() {
    return rows.subList(Math.min(1, rows.size()), rows.size());
  }

  int getWidth() {
    return getFirstRow().size();
  }

  /** Returns the width without trailing columns that have neither a name nor a sampled value. */
  int getUsedWidth() {
    return IntStream.iterate(getWidth(), width -> width > 0, width -> width - 1)
        .filter(width ->
            rows.stream().anyMatch(row -> row.size() >= width && !row.get(width - 1).isBlank()))
        .findFirst()
        .orElse(0);
  }

  Consistency getConsistency() {
    long matchingCount = countRowsOfWidth(getBodyRows(), getWidth());
    if (getWidth() <= 1) {
      return Consistency.ONE_COLUMN;
    } else if (matchingCount == getBodyRows().size()) {
      return Consistency.ALL_ROWS;
    }
    return matchingCount * 2 >= getBodyRows().size() ? Consistency.MOST_ROWS : Consistency.FEW_ROWS;
  }

  /** Whether the values contain commas, and each of them is a decimal separator. */
  boolean hasOnlyDecimalCommas(boolean hasHeader) {
    List<String> withCommas =
        (hasHeader ? getBodyRows() : rows)
            .stream().flatMap(List::stream).filter(value -> value.contains(",")).toList();
    return !withCommas.isEmpty() && withCommas.stream().allMatch(DECIMAL_COMMA.asMatchPredicate());
  }

  /**
   * Whether the first row has far fewer values than a later row that could be the header.
   *
   * @param excludedDelimiter a delimiter that the actual header would not contain
   */
  boolean startsWithTitle(@Nullable String excludedDelimiter) {
    List<List<String>> table = getBodyRows().stream().dropWhile(row -> row.size() == 1).toList();
    int tableWidth =
        table.stream()
            .map(List::size)
            .max(
                Comparator.<Integer>comparingLong(size -> countRowsOfWidth(table, size))
                    .thenComparing(size -> size))
            .orElse(1);
    List<List<String>> fullRows = table.stream().filter(row -> row.size() == tableWidth).toList();
    if (tableWidth == 1) {
      return false;
    } else if (getWidth() == 1 && excludedDelimiter == null) {
      return fullRows.size() > 1 || (getBodyRows().size() == 1 && areLabels(fullRows.get(0)));
    }
    long nameCount = getFirstRow().stream().filter(name -> !name.isBlank()).count();
    boolean hasSingleName = nameCount == 1 && tableWidth > 2;
    boolean isSparse =
        hasSingleName || (nameCount * 2 <= tableWidth && !getFirstRow().get(0).isBlank());
    return (isSparse || getWidth() < tableWidth)
        && fullRows.subList(0, fullRows.size() - 1).stream()
            .filter(row ->
                excludedDelimiter == null
                    || row.stream().noneMatch(value -> value.contains(excludedDelimiter)))
            .filter(row -> row.stream().noneMatch(String::isBlank))
            .limit(1)
            .anyMatch(row ->
                areLabels(hasSingleName && excludedDelimiter == null ? row.subList(0, 1) : row));
  }

  private static boolean areLabels(List<String> row) {
    return row.stream().noneMatch(value -> value.isBlank() || NUMBER.matcher(value).matches());
  }

  private static long countRowsOfWidth(List<List<String>> rows, int width) {
    return rows.stream().filter(row -> row.size() == width).count();
  }
}
