package dev.longshore.format.csv;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SchemaOptions.EvolutionMode;
import dev.longshore.core.store.Location;
import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.record.ReadPlan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Maps the fields of a file's records to the columns of the schema.
 *
 * @param names the name of each of the file's columns
 * @param matches the schema column that each of them matches
 * @param usedWidth how many of them precede any trailing delimiters
 */
record CsvColumnMapping(List<String> names, FieldMatcher.Match[] matches, int usedWidth) {
  /** Creates the mapping of each file of one read. */
  static final class Mapper {
    private final ReadPlan plan;
    private final boolean hasHeader;
    private final List<String> columns;
    private final FieldMatcher fields;

    Mapper(ReadPlan plan, CsvDialect dialect) {
      this.plan = plan;
      this.hasHeader = dialect.hasHeader();
      this.columns = List.of(plan.getValueSchema().fieldNames());
      this.fields = FieldMatcher.ofColumns(plan);
    }

    boolean isKnownColumn(String name) {
      return fields.matchName(name).kind() == FieldMatcher.Kind.FIELD;
    }

    CsvColumnMapping mapColumns(List<String> firstRow, int usedWidth, Location file) {
      List<String> allNames = ColumnNames.createNames(firstRow, hasHeader, plan.caseSensitivity());
      List<String> names = allNames.subList(0, usedWidth);
      if (mapsByName(names)) {
        return new CsvColumnMapping(allNames, fields.matchNames(allNames), usedWidth);
      }
      boolean mustMatch = hasHeader && !plan.getOptions().get(FormatOptions.ENFORCE_SCHEMA);
      if (mustMatch && !names.isEmpty() && !toKeys(names).equals(toKeys(columns))) {
        throw new CloudFilesException(
            ErrorCode.CF_CSV_HEADER_MISMATCH,
            "The header of %s is %s, but the schema has %s. Correct one of them, or set %s to read"
                    .formatted(file, names, columns, SchemaOptions.RESCUED_DATA_COLUMN)
                + " columns by name.");
      }
      return mapByPosition(handlesUnknownFields() ? names.size() : columns.size());
    }

    /** Whether values that have no column are rescued or reported. */
    private boolean handlesUnknownFields() {
      return plan.isRescueEnabled() || plan.spec().evolution() != EvolutionMode.NONE;
    }

    private boolean mapsByName(List<String> names) {
      if (!plan.spec().isDeclared() || plan.findSingleVariantColumn().isPresent()) {
        return true;
      }
      Set<String> headerKeys = new HashSet<>(toKeys(names));
      toKeys(plan.spec().partitionColumns()).forEach(headerKeys::remove);
      return hasHeader
          && (handlesUnknownFields() || headerKeys.equals(new HashSet<>(toKeys(columns))));
    }

    private CsvColumnMapping mapByPosition(int width) {
      List<String> names = new ArrayList<>();
      FieldMatcher.Match[] matches = new FieldMatcher.Match[width];
      for (int index = 0; index < width; index++) {
        boolean isColumn = index < columns.size();
        names.add(isColumn ? columns.get(index) : ColumnNames.createPositionalName(index));
        matches[index] =
            isColumn
                ? new FieldMatcher.Match(FieldMatcher.Kind.FIELD, index)
                : new FieldMatcher.Match(FieldMatcher.Kind.UNKNOWN, -1);
      }
      return new CsvColumnMapping(names, matches, width);
    }

    private List<String> toKeys(List<String> names) {
      return names.stream().map(plan.caseSensitivity()::toKey).toList();
    }
  }

  int getWidth() {
    return matches.length;
  }

  List<String> getUnknownNames() {
    return IntStream.range(0, usedWidth)
        .filter(index -> matches[index].kind() == FieldMatcher.Kind.UNKNOWN)
        .mapToObj(names::get)
        .toList();
  }
}
