package dev.longshore.format.excel;

import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.record.FieldMatcher.Kind;
import dev.longshore.format.record.FieldMatcher.Match;
import dev.longshore.format.record.ReadPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Maps the columns of one sheet to those of the schema, by name or else by position. */
final class ExcelColumnMapping {
  private static final Match UNKNOWN = new Match(Kind.UNKNOWN, -1);

  private final FieldMatcher fields;
  private final SheetHeader header;
  private final Match sheetColumnMatch;

  /** By the index of a sheet's column. It grows with the widest row. */
  private final List<Match> matches = new ArrayList<>();

  private final boolean isPositional;

  /** {@code sheetColumn} is empty if no column holds the sheet's name. */
  ExcelColumnMapping(ReadPlan plan, FieldMatcher fields, SheetHeader header, String sheetColumn) {
    this.fields = fields;
    this.header = header;
    List<String> names = new ArrayList<>(List.of(sheetColumn));
    names.addAll(header.names());
    List<Match> byName = List.of(fields.matchNames(names));
    sheetColumnMatch = byName.get(0);
    List<Match> byPosition =
        IntStream.range(0, plan.getValueSchema().size())
            .filter(index -> index != sheetColumnMatch.index())
            .mapToObj(index -> new Match(Kind.FIELD, index))
            .toList();
    List<Match> headerMatches = byName.subList(1, byName.size());
    isPositional =
        plan.spec().isDeclared()
            && (header.names().isEmpty()
                || (!plan.isRescueEnabled()
                    && !plan.failsOnNewFields()
                    && isRenamed(headerMatches, byPosition)));
    matches.addAll(isPositional ? byPosition : headerMatches);
  }

  Match getSheetColumnMatch() {
    return sheetColumnMatch;
  }

  boolean isPositional() {
    return isPositional;
  }

  Match getMatch(int index) {
    while (matches.size() <= index) {
      Match match = isPositional ? UNKNOWN : fields.matchName(header.getName(matches.size()));
      // A header cell may spell the generated name of another column.
      boolean isTaken = match.index() >= 0 && !header.names().isEmpty() && matches.contains(match);
      matches.add(isTaken ? new Match(Kind.DUPLICATE, -1) : match);
    }
    return matches.get(index);
  }

  List<String> listUnknownNames() {
    return header.namedColumns().stream()
        .filter(index -> getMatch(index).kind() == Kind.UNKNOWN)
        .mapToObj(header::getName)
        .toList();
  }

  /** Whether a schema gives other names to some columns, and agrees with the header on the rest. */
  private static boolean isRenamed(List<Match> byName, List<Match> byPosition) {
    return !byName.containsAll(byPosition)
        && IntStream.range(0, byName.size())
            .allMatch(index ->
                byName.get(index).index() < 0
                    || (index < byPosition.size()
                        && byName.get(index).equals(byPosition.get(index))));
  }
}
