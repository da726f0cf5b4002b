package dev.longshore.format.excel;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.options.ExcelOptions;
import dev.longshore.core.options.Options;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.FileInput;
import dev.longshore.format.archive.SpillFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.hssf.record.BOFRecord;
import org.apache.poi.hssf.record.BoundSheetRecord;
import org.apache.poi.hssf.record.DateWindow1904Record;
import org.apache.poi.hssf.record.EOFRecord;
import org.apache.poi.hssf.record.ExtSSTRecord;
import org.apache.poi.hssf.record.ExtendedFormatRecord;
import org.apache.poi.hssf.record.FormatRecord;
import org.apache.poi.hssf.record.RecalcIdRecord;
import org.apache.poi.hssf.record.Record;
import org.apache.poi.hssf.record.RecordFactoryInputStream;
import org.apache.poi.hssf.record.SSTRecord;
import org.apache.poi.poifs.filesystem.DirectoryNode;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.jspecify.annotations.Nullable;

/**
 * An {@code .xls} file of Excel 97 or later: one stream of records, with a substream for the
 * workbook's own settings and then one for each sheet.
 */
final class XlsWorkbook implements Workbook {
  private static final String STREAM_NAME = "Workbook";

  /** In a serialized sheet record; 0 denotes a worksheet. POI has no getter for it. */
  private static final int SHEET_TYPE_OFFSET = 9;

  private final FileInput input;
  private final boolean includesPhonetics;
  private final SpillFile copy = new SpillFile();
  private final List<BoundSheetRecord> sheetRecords = new ArrayList<>();
  private final List<Sheet> sheets = new ArrayList<>();
  private final CellStyles styles = new CellStyles();
  private DateSystem dates = DateSystem.FROM_1900;
  private SSTRecord strings = new SSTRecord();

  /**
   * xlwt stores an empty string as the result of every formula. It writes neither a {@code
   * RecalcId} nor an {@code ExtSST} record, unlike Excel, LibreOffice and POI.
   */
  private boolean hasPlaceholderResults = true;

  private @Nullable DirectoryNode root;
  private @Nullable RecordFactoryInputStream records;
  private int substreamIndex;
  private @Nullable XlsSheet sheet;

  XlsWorkbook(FileInput input, Options options) throws IOException {
    this.input = input;
    this.includesPhonetics = options.get(ExcelOptions.INCLUDE_PHONETIC_RUNS);
    try {
      // POI would otherwise hold the whole file on the heap.
      try (InputStream stored = input.openAt(0)) {
        copy.appendBytes(stored);
      }
      readGlobals();
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(copy);
      throw e;
    }
  }

  @Override
  public List<Sheet> getSheets() {
    return sheets;
  }

  @Override
  public void openSheet(Sheet target) throws IOException {
    int position = sheetRecords.get(target.index()).getPositionOfBof();
    long targetIndex =
        1 + sheetRecords.stream().filter(other -> other.getPositionOfBof() < position).count();
    sheet = new XlsSheet(input, strings, styles, dates, includesPhonetics, hasPlaceholderResults);
    try {
      if (targetIndex < substreamIndex) {
        rewindStream();
      }
      while (substreamIndex < targetIndex) {
        readSubstream(skipped -> {});
      }
      readSubstream(sheet::addRecord);
    } catch (IOException | RuntimeException e) {
      throw translateFailure(e);
    }
  }

  @Override
  public boolean readRow(SheetRow row) throws IOException {
    return requireNonNull(sheet).readRow(row);
  }

  @Override
  public void close() throws IOException {
    copy.close();
  }

  private void readGlobals() throws IOException {
    try {
      root = new POIFSFileSystem(copy.getChannel().position(0), true).getRoot();
      if (root.hasEntryCaseInsensitive("EncryptedPackage")) {
        throw Workbook.createUnsupportedError(input, "it is encrypted");
      } else if (!root.hasEntryCaseInsensitive(STREAM_NAME)
          && root.hasEntryCaseInsensitive("Book")) {
        throw Workbook.createUnsupportedError(input, "it has the format of Excel 95 or earlier");
      }
      rewindStream();
      readSubstream(this::addGlobalRecord);
    } catch (IOException | RuntimeException e) {
      throw translateFailure(e);
    }
  }

  private void addGlobalRecord(Record record) {
    if (record instanceof BoundSheetRecord bound) {
      boolean isWorksheet = bound.serialize()[SHEET_TYPE_OFFSET] == 0;
      boolean isHidden = bound.isHidden() || bound.isVeryHidden();
      sheets.add(new Sheet(sheets.size(), bound.getSheetname(), isWorksheet, isHidden));
      sheetRecords.add(bound);
    } else if (record instanceof FormatRecord format) {
      styles.addFormat(format.getIndexCode(), format.getFormatString());
    } else if (record instanceof ExtendedFormatRecord style) {
      styles.addStyle(Short.toUnsignedInt(style.getFormatIndex()));
    } else if (record instanceof DateWindow1904Record window && window.getWindowing() == 1) {
      dates = DateSystem.FROM_1904;
    } else if (record instanceof SSTRecord table) {
      strings = table;
    } else if (record instanceof RecalcIdRecord || record instanceof ExtSSTRecord) {
      hasPlaceholderResults = false;
    }
  }

  private void rewindStream() throws IOException {
    DirectoryNode directory = requireNonNull(root);
    InputStream stream =
        directory.createDocumentInputStream(directory.getEntryCaseInsensitive(STREAM_NAME));
    records = new RecordFactoryInputStream(stream, false);
    substreamIndex = 0;
  }

  /** Omits the substreams of embedded charts, whose cached values look like cells. */
  private void readSubstream(Consumer<Record> consumer) throws IOException {
    int depth = 0;
    do {
      Record record = requireNonNull(records).nextRecord();
      if (record == null || (depth == 0 && !(record instanceof BOFRecord))) {
        throw new IOException("a sheet's start or end is missing");
      } else if (record instanceof BOFRecord) {
        depth++;
      } else if (record instanceof EOFRecord) {
        depth--;
      } else if (depth == 1) {
        consumer.accept(record);
      }
    } while (depth > 0);
    substreamIndex++;
  }

  /** POI reads the local copy, so its failures are about the content. */
  private IOException translateFailure(Exception failure) {
    if (failure instanceof CloudFilesException classified) {
      throw classified;
    } else if (failure instanceof EncryptedDocumentException) {
      throw Workbook.createUnsupportedError(input, "it is encrypted");
    } else if (Thread.currentThread().isInterrupted()) {
      return new InterruptedIOException("Interrupted while reading " + input.location());
    }
    return new CorruptFileException(
        "it is a truncated or invalid .xls workbook (%s)".formatted(failure.getMessage()), failure);
  }
}
