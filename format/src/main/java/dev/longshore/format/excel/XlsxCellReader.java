package dev.longshore.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.longshore.format.excel.Cell.Kind;
import java.io.IOException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows and cells of one {@code .xlsx} workbook's sheets.
 *
 * @param hasPlaceholderResults whether the writer stores 0 as the result of every formula
 */
record XlsxCellReader(
    SharedStrings strings,
    CellStyles styles,
    DateSystem dates,
    boolean includesPhonetics,
    boolean hasPlaceholderResults) {

  /** Reads the current {@code row} element to its end. Positions are optional in the format. */
  void readRow(XmlPart sheet, SheetRow row, int previousIndex) throws IOException {
    row.startRow(sheet.getIndexAttribute("r", previousIndex + 2) - 1);
    int column = -1;
    for (int depth = sheet.getDepth(); sheet.nextDescendant(depth); ) {
      if (sheet.getName().equals("c")) {
        String reference = sheet.findAttribute("r");
        column = reference == null ? column + 1 : DataAddress.parseColumn(reference);
        Cell cell = readCell(sheet, column);
        if (cell != null) {
          row.addCell(cell);
        }
      }
    }
  }

  private @Nullable Cell readCell(XmlPart sheet, int column) throws IOException {
    String type = sheet.getAttribute("t");
    int styleIndex = sheet.getIndexAttribute("s", 0);
    String formula = null;
    String value = null;
    for (int depth = sheet.getDepth(); sheet.nextDescendant(depth); ) {
      switch (sheet.getName()) {
        case "v" -> value = sheet.readText();
        case "f" -> formula = sheet.readText();
        case "is" -> {
          value = RichText.readString(sheet, includesPhonetics);
          type = "inlineStr";
        }
        default -> {}
      }
    }
    if (formula != null && lacksResult(type, value)) {
      return Cell.ofText(column, Kind.ERROR, "=" + formula);
    } else if (value == null || value.isEmpty()) {
      return null;
    }
    return switch (type) {
      case "", "n" -> parseNumber(column, value, styles.getNumberStyle(styleIndex));
      case "s" -> new Cell(column, Kind.TEXT, 0, strings.getString(sheet.parseIndex(value)));
      case "b" -> Cell.ofBoolean(column, value.equals("1") || value.equalsIgnoreCase("true"));
      case "e" -> Cell.ofText(column, Kind.ERROR, value);
      case "d" -> parseIsoDate(column, value, styles.getNumberStyle(styleIndex));
      case "str" -> Cell.ofText(column, Kind.TEXT, RichText.decodeEscapes(value));
      default -> Cell.ofText(column, Kind.TEXT, value);
    };
  }

  private boolean lacksResult(String type, @Nullable String value) {
    if (value == null || value.isEmpty()) {
      return value == null || !(type.equals("str") || type.equals("inlineStr"));
    }
    return hasPlaceholderResults && type.isEmpty() && value.equals("0");
  }

  private Cell parseNumber(int column, String text, NumberStyle style) {
    double number;
    try {
      number = NumberInput.parseDouble(text, true);
    } catch (NumberFormatException e) {
      return Cell.ofText(column, Kind.ERROR, text);
    }
    Cell cell = dates.createCell(column, number, style);
    // Libraries store long identifiers with more digits than a double has.
    return cell.kind() == Kind.NUMBER && text.length() > Cell.PRECISION && isPlainInteger(text)
        ? new Cell(column, Kind.NUMBER, number, text.getBytes(UTF_8))
        : cell;
  }

  private static boolean isPlainInteger(String text) {
    int start = text.charAt(0) == '-' ? 1 : 0;
    for (int i = start; i < text.length(); i++) {
      if (text.charAt(i) < (i == start ? '1' : '0') || text.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }

  private static Cell parseIsoDate(int column, String text, NumberStyle style) {
    String local = text.endsWith("Z") ? text.substring(0, text.length() - 1) : text;
    try {
      boolean hasTime = local.contains("T");
      LocalDateTime time =
          hasTime ? LocalDateTime.parse(local) : LocalDate.parse(local).atStartOfDay();
      long millis = time.plusNanos(500_000).toInstant(ZoneOffset.UTC).toEpochMilli();
      boolean isDate = !hasTime || (style == NumberStyle.DATE && millis % Cell.MILLIS_PER_DAY == 0);
      return new Cell(column, isDate ? Kind.DATE : Kind.TIMESTAMP, (double) millis, null);
    } catch (DateTimeParseException | ArithmeticException timeOrDuration) {
      return Cell.ofText(column, Kind.TEXT, text);
    }
  }
}
