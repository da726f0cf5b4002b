package dev.longshore.format.excel;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.ExcelOptions;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.format.FileInput;
import dev.longshore.format.RecordPosition;
import dev.longshore.format.RecordSource;
import dev.longshore.format.excel.Workbook.Sheet;
import dev.longshore.format.schema.CaseSensitivity;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Iterates over the sheets and the non-blank rows that {@code dataAddress} selects. */
final class SheetCursor implements RecordSource, Closeable {
  private static final String DEFAULT_SHEET_COLUMN = "_sheet_name";

  /** How many rows below the first one are searched for the actual header. */
  private static final int TITLE_SEARCH_ROWS = 10;

  /** A row number needs no second read of the file. */
  private record RowPosition(FileInfo file, long rowNumber) implements RecordPosition {
    @Override
    public long offset() {
      return 0;
    }

    @Override
    public long findLineNumber(FileInput input) {
      return rowNumber;
    }
  }

  private final Options options;
  private final CaseSensitivity caseSensitivity;
  private final DataAddress address;
  private final boolean hasHeader;
  private final SheetRow row;
  private @Nullable FileInput file;
  private @Nullable Workbook workbook;
  private Iterator<Sheet> remainingSheets = Collections.emptyIterator();
  private String sheetName = "";
  private SheetHeader header = SheetHeader.NONE;
  private boolean hasFoundData;
  private int titleSearchRows;
  private long offset;

  SheetCursor(Options options, CaseSensitivity caseSensitivity) {
    this.options = options;
    this.caseSensitivity = caseSensitivity;
    this.address = DataAddress.parse(options.find(ExcelOptions.DATA_ADDRESS).orElse(""));
    this.hasHeader = options.get(ExcelOptions.HEADER_ROWS) == 1;
    this.row = new SheetRow(options.get(FormatOptions.MAX_RECORD_SIZE));
  }

  /** The name of the column that holds the sheet's name; empty if there is none. */
  String getSheetColumn() {
    return options
        .find(ExcelOptions.SHEET_NAME_COLUMN)
        .orElse(address.selectsAllSheets() ? DEFAULT_SHEET_COLUMN : "");
  }

  void openFile(FileInput input) throws IOException {
    close();
    file = input;
    workbook = Workbooks.openWorkbook(input, options);
    remainingSheets = createSelector().selectSheets().iterator();
    hasFoundData = false;
  }

  /** Advances to the next selected sheet and reads its header; returns false after the last. */
  boolean nextSheet() throws IOException {
    if (!remainingSheets.hasNext()) {
      if (!hasFoundData) {
        createSelector().checkEmptyResult();
      }
      return false;
    }
    Sheet sheet = remainingSheets.next();
    getWorkbook().openSheet(sheet);
    sheetName = sheet.name();
    header = SheetHeader.NONE;
    titleSearchRows = 0;
    if (hasHeader && nextRow()) {
      header = SheetHeader.of(row.getCells(), address.firstColumn(), caseSensitivity);
      titleSearchRows = address.hasFirstRow() ? 0 : TITLE_SEARCH_ROWS;
    }
    return true;
  }

  /** Advances to the next row; returns false at the end of the sheet. */
  boolean nextRow() throws IOException {
    while (getWorkbook().readRow(row)) {
      if (address.hasRange()) {
        row.getCells().removeIf(this::isOutsideRange);
      }
      if (!row.isBlank()) {
        hasFoundData = true;
        offset += row.getByteCount();
        if (titleSearchRows > 0) {
          titleSearchRows--;
          checkHeaderIsNoTitle();
        }
        return true;
      }
    }
    return false;
  }

  String getSheetName() {
    return sheetName;
  }

  SheetHeader getHeader() {
    return header;
  }

  List<Cell> getCells() {
    return row.getCells();
  }

  /** The index of a cell's column within the range. */
  int getColumnIndex(Cell cell) {
    return cell.column() - address.firstColumn();
  }

  @Override
  public FileInput getFile() {
    return requireNonNull(file);
  }

  @Override
  public long getOffset() {
    return offset;
  }

  @Override
  public RecordPosition getPosition() {
    return new RowPosition(getFile().file(), row.getIndex() + 1L);
  }

  /** The row as a JSON array. */
  @Override
  public String getRecordText() {
    StringBuilder json = new StringBuilder();
    int index = 0;
    for (Cell cell : row.getCells()) {
      json.append("null,".repeat(getColumnIndex(cell) - index)).append(cell.toJson()).append(',');
      index = getColumnIndex(cell) + 1;
    }
    return "[" + json.substring(0, Math.max(0, json.length() - 1)) + "]";
  }

  @Override
  public String formatPosition() {
    return "%s, sheet '%s', row %d".formatted(getFile().location(), sheetName, row.getIndex() + 1);
  }

  @Override
  public void close() throws IOException {
    Workbook open = workbook;
    workbook = null;
    IOUtils.close(open);
  }

  private Workbook getWorkbook() {
    return requireNonNull(workbook);
  }

  private SheetSelector createSelector() {
    return new SheetSelector(getWorkbook(), getFile().location(), address, options);
  }

  private boolean isOutsideRange(Cell cell) {
    return row.getIndex() < address.firstRow()
        || row.getIndex() > address.lastRow()
        || cell.column() < address.firstColumn()
        || cell.column() > address.lastColumn();
  }

  private void checkHeaderIsNoTitle() {
    List<Cell> cells = row.getCells();
    if (cells.stream().filter(cell -> !cell.isBlank()).count()
            >= 2L * header.namedColumns().cardinality()
        && cells.stream().allMatch(cell -> cell.kind() == Cell.Kind.TEXT)) {
      throw new CloudFilesException(
          ErrorCode.CF_EXCEL_HEADER_AMBIGUOUS,
          "The first row, %.200s, looks like a title above the header in %s. Set %s to the header's first cell, as in %s!A%d."
              .formatted(
                  header.listNamedColumns(),
                  formatPosition(),
                  ExcelOptions.DATA_ADDRESS,
                  sheetName,
                  row.getIndex() + 1));
    }
  }
}
