package dev.longshore.format.excel;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.ExcelOptions;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Location;
import dev.longshore.format.excel.Workbook.Sheet;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** Selects the sheets of one workbook, and fails where that would omit its data unnoticed. */
record SheetSelector(Workbook workbook, Location file, DataAddress address, Options options) {
  List<Sheet> selectSheets() throws IOException {
    List<Sheet> all = listWorksheets();
    if (address.selectsAllSheets() || all.isEmpty()) {
      return all;
    } else if (address.sheet().isEmpty()) {
      if (!address.hasRange()) {
        checkSheetsHaveNoVisibleData(all.subList(1, all.size()));
      }
      return all.subList(0, 1);
    }
    List<Sheet> named =
        all.stream().filter(sheet -> sheet.name().equalsIgnoreCase(address.sheet())).toList();
    if (named.isEmpty() && !options.get(ExcelOptions.IGNORE_MISSING_SHEET)) {
      throw createNotFoundError(
          "has no sheet '%s', only %s".formatted(address.sheet(), formatSheetNames()));
    }
    return named;
  }

  /** An empty result is right only if the workbook has no data anywhere. */
  void checkEmptyResult() throws IOException {
    if (options.get(ExcelOptions.IGNORE_MISSING_SHEET)) {
      return;
    }
    for (Sheet sheet : listWorksheets()) {
      int rowIndex = findFirstRow(sheet);
      if (rowIndex >= 0) {
        throw createNotFoundError(
            "has no data in %s, but has some in row %d of the sheet '%s'"
                .formatted(
                    options.find(ExcelOptions.DATA_ADDRESS).orElse("its first sheet"),
                    rowIndex + 1,
                    sheet.name()));
      }
    }
  }

  /** A hidden sheet usually holds lookup lists or an add-in's state. */
  private void checkSheetsHaveNoVisibleData(List<Sheet> sheets) throws IOException {
    for (Sheet sheet : sheets) {
      if (!sheet.isHidden() && findFirstRow(sheet) >= 0) {
        throw new CloudFilesException(
            ErrorCode.CF_EXCEL_SHEET_AMBIGUOUS,
            "%s has data beyond its first sheet. Set %s to one of %s, to * for all sheets, or to A:XFD for the first only."
                .formatted(file, ExcelOptions.DATA_ADDRESS, formatSheetNames()));
      }
    }
  }

  /** The index of the first row that is not blank, or -1. */
  private int findFirstRow(Sheet sheet) throws IOException {
    SheetRow row = new SheetRow(options.get(FormatOptions.MAX_RECORD_SIZE));
    workbook.openSheet(sheet);
    while (workbook.readRow(row)) {
      if (!row.isBlank()) {
        return row.getIndex();
      }
    }
    return -1;
  }

  private List<Sheet> listWorksheets() {
    return workbook.getSheets().stream().filter(Sheet::hasCells).toList();
  }

  private String formatSheetNames() {
    return listWorksheets().stream()
        .map(sheet -> "'" + sheet.name() + "'")
        .collect(Collectors.joining(", "));
  }

  private CloudFilesException createNotFoundError(String problem) {
    return new CloudFilesException(
        ErrorCode.CF_EXCEL_DATA_NOT_FOUND,
        "%s %s. Correct %s, or set %s to true to read no rows from such workbooks."
            .formatted(
                file, problem, ExcelOptions.DATA_ADDRESS, ExcelOptions.IGNORE_MISSING_SHEET));
  }
}
