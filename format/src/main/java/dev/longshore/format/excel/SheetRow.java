package dev.longshore.format.excel;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.format.CorruptFileException;
import java.util.ArrayList;
import java.util.List;

/** The cells of one row, from left to right. It is reused for every row. */
final class SheetRow {
  private static final int NUMBER_BYTES = 8;

  private final List<Cell> cells = new ArrayList<>();
  private final long maxBytes;
  private int index;
  private long byteCount;

  SheetRow(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  void startRow(int rowIndex) {
    index = rowIndex;
    byteCount = 0;
    cells.clear();
  }

  /** Adds a cell unless it is an empty string, which is how a formula leaves a cell blank. */
  void addCell(Cell cell) throws CorruptFileException {
    byte[] text = cell.storedText();
    if (text != null && text.length == 0) {
      return;
    }
    int previousColumn = cells.isEmpty() ? -1 : cells.get(cells.size() - 1).column();
    byteCount += text == null ? NUMBER_BYTES : text.length;
    if (cell.column() <= previousColumn || cell.column() >= DataAddress.MAX_COLUMNS) {
      throw createError("has a cell that is repeated, out of order or beyond column XFD");
    } else if (byteCount > maxBytes) {
      throw createError("is larger than " + FormatOptions.MAX_RECORD_SIZE);
    }
    cells.add(cell);
  }

  List<Cell> getCells() {
    return cells;
  }

  /** Whether the row has no value but white space. */
  boolean isBlank() {
    for (Cell cell : cells) {
      if (!cell.isBlank()) {
        return false;
      }
    }
    return true;
  }

  /** The index in the sheet, from 0. */
  int getIndex() {
    return index;
  }

  long getByteCount() {
    return byteCount;
  }

  private CorruptFileException createError(String problem) {
    return new CorruptFileException("row %d %s".formatted(index + 1, problem), null);
  }
}
