package dev.longshore.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.format.FileInput;
import dev.longshore.format.excel.Cell.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.poi.hssf.record.BoolErrRecord;
import org.apache.poi.hssf.record.CellValueRecordInterface;
import org.apache.poi.hssf.record.FormulaRecord;
import org.apache.poi.hssf.record.LabelRecord;
import org.apache.poi.hssf.record.LabelSSTRecord;
import org.apache.poi.hssf.record.NumberRecord;
import org.apache.poi.hssf.record.Record;
import org.apache.poi.hssf.record.SSTRecord;
import org.apache.poi.hssf.record.StringRecord;
import org.apache.poi.hssf.record.common.ExtRst;
import org.apache.poi.hssf.record.common.UnicodeString;
import org.apache.poi.ss.usermodel.FormulaError;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one {@code .xls} sheet. They are collected first, because a writer may store them in
 * any order. The format limits a sheet to 65,536 rows of 256 columns.
 */
final class XlsSheet {
  private static final int MAX_COLUMNS = 256;

  /** Formatted text in Excel 95's form, which POI does not parse. */
  private static final short RSTRING_RECORD_ID = 0xD6;

  private final FileInput input;
  private final SSTRecord strings;
  private final CellStyles styles;
  private final DateSystem dates;
  private final boolean includesPhonetics;
  private final boolean hasPlaceholderResults;
  private final TreeMap<Integer, List<@Nullable Cell>> rows = new TreeMap<>();

  /** Each shared string is encoded once, however many cells refer to it. */
  private final Map<Integer, byte[]> encodedStrings = new HashMap<>();

  /** A formula whose text result is in a following record. */
  private @Nullable FormulaRecord pendingFormula;

  XlsSheet(
      FileInput input,
      SSTRecord strings,
      CellStyles styles,
      DateSystem dates,
      boolean includesPhonetics,
      boolean hasPlaceholderResults) {
    this.input = input;
    this.strings = strings;
    this.styles = styles;
    this.dates = dates;
    this.includesPhonetics = includesPhonetics;
    this.hasPlaceholderResults = hasPlaceholderResults;
  }

  void addRecord(Record record) {
    if (record instanceof NumberRecord number) {
      putCell(number, createNumberCell(number, number.getValue()));
    } else if (record instanceof LabelSSTRecord label) {
      byte[] text = encodedStrings.computeIfAbsent(label.getSSTIndex(), this::encodeString);
      putCell(label, new Cell(label.getColumn(), Kind.TEXT, 0, text));
    } else if (record instanceof LabelRecord label) {
      putCell(label, Cell.ofText(label.getColumn(), Kind.TEXT, label.getValue()));
    } else if (record instanceof BoolErrRecord value) {
      putCell(
          value,
          value.isBoolean()
              ? Cell.ofBoolean(value.getColumn(), value.getBooleanValue())
              : createErrorCell(value, value.getErrorValue()));
    } else if (record instanceof FormulaRecord formula) {
      addFormula(formula);
    } else if (record instanceof StringRecord result && pendingFormula != null) {
      putCell(
          pendingFormula, Cell.ofText(pendingFormula.getColumn(), Kind.TEXT, result.getString()));
      pendingFormula = null;
    } else if (record.getSid() == RSTRING_RECORD_ID) {
      throw Workbook.createUnsupportedError(input, "it has text in the format of Excel 95");
    }
  }

  /**
   * Removes the first remaining row and puts it into {@code row}; returns false if none is left.
   */
  boolean readRow(SheetRow row) throws IOException {
    Map.Entry<Integer, List<@Nullable Cell>> first = rows.pollFirstEntry();
    if (first == null) {
      return false;
    }
    row.startRow(first.getKey());
    for (Cell cell : first.getValue()) {
      if (cell != null) {
        row.addCell(cell);
      }
    }
    return true;
  }

  private void addFormula(FormulaRecord formula) {
    pendingFormula = formula;
    switch (formula.getCachedResultType()) {
      case NUMERIC -> putCell(formula, createNumberCell(formula, formula.getValue()));
      case BOOLEAN ->
          putCell(formula, Cell.ofBoolean(formula.getColumn(), formula.getCachedBooleanValue()));
      case ERROR -> putCell(formula, createErrorCell(formula, formula.getCachedErrorValue()));
      default -> {
        if (hasPlaceholderResults && !formula.hasCachedResultString()) {
          putCell(formula, Cell.ofText(formula.getColumn(), Kind.ERROR, "#UNCALCULATED"));
        }
      }
    }
  }

  private void putCell(CellValueRecordInterface position, Cell cell) {
    int column = Objects.checkIndex(cell.column(), MAX_COLUMNS);
    List<@Nullable Cell> cells = rows.computeIfAbsent(position.getRow(), row -> new ArrayList<>());
    while (cells.size() <= column) {
      cells.add(null);
    }
    cells.set(column, cell);
  }

  private Cell createNumberCell(CellValueRecordInterface record, double value) {
    NumberStyle style = styles.getNumberStyle(Short.toUnsignedInt(record.getXFIndex()));
    return dates.createCell(record.getColumn(), value, style);
  }

  private byte[] encodeString(int index) {
    UnicodeString string = strings.getString(index);
    ExtRst guide = includesPhonetics ? string.getExtendedRst() : null;
    String phonetics = guide == null ? "" : guide.getPhoneticText();
    return RichText.appendPhonetics(string.getString(), phonetics).getBytes(UTF_8);
  }

  private static Cell createErrorCell(CellValueRecordInterface record, int code) {
    String text = FormulaError.isValidCode(code) ? FormulaError.forInt(code).getString() : "#ERROR";
    return Cell.ofText(record.getColumn(), Kind.ERROR, text);
  }
}
