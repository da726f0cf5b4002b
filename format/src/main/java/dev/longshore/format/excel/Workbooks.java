package dev.longshore.format.excel;

import dev.longshore.core.options.Options;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.FileInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;

/** Opens a workbook by its signature, because programs often give it the other extension. */
final class Workbooks {
  private static final String ZIP_SIGNATURE = "504b0304";
  private static final String COMPOUND_FILE_SIGNATURE = "d0cf11e0";

  private Workbooks() {}

  static Workbook openWorkbook(FileInput input, Options options) throws IOException {
    String signature;
    try (InputStream stored = input.openAt(0)) {
      signature = HexFormat.of().formatHex(stored.readNBytes(4));
    }
    return switch (signature) {
      case ZIP_SIGNATURE -> new XlsxWorkbook(input, options);
      case COMPOUND_FILE_SIGNATURE -> new XlsWorkbook(input, options);
      default ->
          throw new CorruptFileException(
              "it is neither an .xlsx nor an .xls workbook (some programs export CSV, HTML or XML"
                  + " under these extensions)",
              null);
    };
  }
}
