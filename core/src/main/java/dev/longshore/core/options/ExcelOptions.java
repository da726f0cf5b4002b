package dev.longshore.core.options;

/** How Excel workbooks are read. */
public final class ExcelOptions {
  /** What is read from each workbook. */
  public enum Operation {
    READ_SHEET("readSheet"),
    LIST_SHEETS("listSheets");

    private final String optionValue;

    Operation(String optionValue) {
      this.optionValue = optionValue;
    }

    @Override
    public String toString() {
      return optionValue;
    }
  }

  public static final Option<String> DATA_ADDRESS =
      Option.ofString("dataAddress")
          .withDescription(
              "A sheet (`Orders`), a range (`A2:D10`) or both (`Orders!A2:D10`). The sheet `*` is"
                  + " every sheet. Required unless only the first sheet has data.");

  public static final Option<Integer> HEADER_ROWS =
      Option.of("headerRows", "0 or 1", ExcelOptions::parseHeaderRows)
          .withDefault("0")
          .withDescription("1 if the first row has the column names. `ingest` defaults to 1.");

  public static final Option<Operation> OPERATION =
      Option.ofEnum("operation", Operation.class)
          .withDefault("readSheet")
          .withDescription("`listSheets` gives a row with `sheetIndex` and `sheetName` per sheet.");

  public static final Option<Boolean> IGNORE_MISSING_SHEET =
      Option.ofBoolean("ignoreMissingSheet")
          .withDefault("false")
          .withDescription(
              "Whether a workbook that has no data at `dataAddress` gives no rows instead of an"
                  + " error.");

  public static final Option<String> SHEET_NAME_COLUMN =
      Option.ofString("sheetNameColumn")
          .withDescription(
              "A column for the name of each row's sheet. `_sheet_name` if every sheet is read;"
                  + " empty for none.");

  public static final Option<Boolean> INCLUDE_PHONETIC_RUNS =
      Option.ofBoolean("includePhoneticRuns")
          .withDefault("false")
          .withDescription("Whether a string's phonetic guide is appended to it, after a space.");

  private ExcelOptions() {}

  private static int parseHeaderRows(String text) {
    int count = ValueParsers.parseInteger(text, 0);
    ValueParsers.checkArgument(count <= 1);
    return count;
  }
}
