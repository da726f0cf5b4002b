package dev.longshore.format.excel;

import dev.longshore.format.csv.ColumnNames;
import dev.longshore.format.schema.CaseSensitivity;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The column names of one sheet, by their index within the range.
 *
 * @param namedColumns the columns that have a header cell; the others exist only if they have data
 */
record SheetHeader(List<String> names, BitSet namedColumns) {
  static final SheetHeader NONE = new SheetHeader(List.of(), new BitSet());

  static SheetHeader of(List<Cell> cells, int firstColumn, CaseSensitivity caseSensitivity) {
    List<String> texts = new ArrayList<>();
    BitSet namedColumns = new BitSet();
    for (Cell cell : cells) {
      while (texts.size() < cell.column() - firstColumn) {
        texts.add("");
      }
      namedColumns.set(texts.size(), !cell.isBlank());
      texts.add(cell.toText());
    }
    return new SheetHeader(ColumnNames.createNames(texts, true, caseSensitivity), namedColumns);
  }

  String getName(int index) {
    return index < names.size() ? names.get(index) : ColumnNames.createPositionalName(index);
  }

  List<String> listNamedColumns() {
    return namedColumns.stream().mapToObj(names::get).toList();
  }
}
