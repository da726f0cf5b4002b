package dev.longshore.format.csv;

import dev.longshore.format.schema.CaseSensitivity;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Names the columns of a file as Spark does, so that blank and duplicate names keep their values.
 */
public final class ColumnNames {
  private ColumnNames() {}

  /** Returns the name of a column that has none in the header. */
  public static String createPositionalName(int index) {
    return "_c" + index;
  }

  /** Returns a unique name for each field of the first row. */
  public static List<String> createNames(
      List<String> firstRow, boolean isHeader, CaseSensitivity names) {
    if (!isHeader) {
      return IntStream.range(0, firstRow.size())
          .mapToObj(ColumnNames::createPositionalName)
          .toList();
    }
    List<String> headerNames = firstRow.stream().map(ColumnNames::trimName).toList();
    Map<String, Long> counts =
        headerNames.stream().collect(Collectors.groupingBy(names::toKey, Collectors.counting()));
    Set<String> usedKeys = new HashSet<>(counts.keySet());
    List<String> unique = new ArrayList<>();
    for (String name : headerNames) {
      if (!name.isEmpty() && counts.getOrDefault(names.toKey(name), 0L) == 1) {
        unique.add(name);
        continue;
      }
      String generated =
          name.isEmpty() ? createPositionalName(unique.size()) : name + unique.size();
      while (!usedKeys.add(names.toKey(generated))) {
        generated += "_";
      }
      unique.add(generated);
    }
    return List.copyOf(unique);
  }

  /** Spreadsheets pad with no-break spaces too. */
  static String trimName(String name) {
    return name.replace('\u00A0', ' ').strip();
  }
}
