package dev.longshore.format.excel;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.format.FileInput;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** An open workbook, of which one sheet at a time is read. */
interface Workbook extends Closeable {
  /** A tab of the workbook. {@code hasCells} is false for a chart or macro sheet. */
  record Sheet(int index, String name, boolean hasCells, boolean isHidden) {}

  /** In the order of their tabs. */
  List<Sheet> getSheets();

  /** Moves to the start of a sheet that has cells. */
  void openSheet(Sheet sheet) throws IOException;

  /** Fills {@code row} with the next stored row; returns false at the end of the sheet. */
  boolean readRow(SheetRow row) throws IOException;

  /** The error for a valid file, which {@code ignoreCorruptFiles} must not skip. */
  static CloudFilesException createUnsupportedError(FileInput input, String reason) {
    return new CloudFilesException(
        ErrorCode.CF_FILE_UNSUPPORTED,
        "Cannot decode %s: %s. Save it as .xlsx without a password, or skip it with `longshore skip`."
            .formatted(input.location(), reason));
  }
}
