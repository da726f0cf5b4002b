package dev.longshore.format.excel;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.options.ExcelOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Keys;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.FileInput;
import dev.longshore.format.archive.ArchiveBudget;
import dev.longshore.format.archive.ZipReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** An {@code .xlsx} or {@code .xlsm} file: a zip of XML parts that refer to each other. */
final class XlsxWorkbook implements Workbook {
  /** XlsxWriter identifies itself as this version of Excel 2007's calculation engine. */
  private static final String XLSXWRITER_CALCULATION_ID = "124519";

  private static final int MAX_PARTS = 100_000;

  /** A reference to a part. {@code type} is the last segment of the type's URI. */
  private record Relationship(String type, String partName) {}

  private final ZipReader zip;
  private final boolean includesPhonetics;
  private final List<Sheet> sheets = new ArrayList<>();
  private final List<String> sheetPartNames = new ArrayList<>();
  private Map<String, Relationship> relationships = Map.of();
  private DateSystem dates = DateSystem.FROM_1900;
  private boolean hasPlaceholderResults;
  private @Nullable XlsxCellReader cells;
  private @Nullable XmlPart sheetPart;
  private int rowIndex;

  XlsxWorkbook(FileInput input, Options options) throws IOException {
    includesPhonetics = options.get(ExcelOptions.INCLUDE_PHONETIC_RUNS);
    zip = new ZipReader(input, new ArchiveBudget(input, options));
    try {
      readWorkbookPart(findWorkbookPart(input));
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(zip);
      throw e;
    }
  }

  @Override
  public List<Sheet> getSheets() {
    return sheets;
  }

  @Override
  public void openSheet(Sheet sheet) throws IOException {
    if (cells == null) {
      cells =
          new XlsxCellReader(
              readSharedStrings(), readStyles(), dates, includesPhonetics, hasPlaceholderResults);
    }
    IOUtils.close(sheetPart);
    sheetPart = openPart(sheetPartNames.get(sheet.index()));
    rowIndex = -1;
  }

  @Override
  public boolean readRow(SheetRow row) throws IOException {
    XmlPart sheet = requireNonNull(sheetPart);
    while (sheet.nextElement()) {
      // Deeper elements of this name anchor drawings.
      if (sheet.getDepth() == 3 && sheet.getName().equals("row")) {
        requireNonNull(cells).readRow(sheet, row, rowIndex);
        rowIndex = row.getIndex();
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(sheetPart, zip);
  }

  private String findWorkbookPart(FileInput input) throws IOException {
    if (zip.hasEntry("xl/workbook.bin") || zip.hasEntry("META-INF/manifest.xml")) {
      throw Workbook.createUnsupportedError(input, "it is an .xlsb or OpenDocument file");
    } else if (!zip.hasEntry("_rels/.rels")) {
      throw new CorruptFileException(
          "it is a zip file, but not a workbook. Name it *.zip to read the workbooks in it", null);
    }
    return findPart(readRelationships(""), "officeDocument").orElse("xl/workbook.xml");
  }

  private void readWorkbookPart(String name) throws IOException {
    relationships = readRelationships(name);
    try (XmlPart part = openPart(name)) {
      if (!part.nextElement() || !part.getName().equals("workbook")) {
        throw new CorruptFileException("it is an Office document, but not a workbook", null);
      }
      while (part.nextElement()) {
        switch (part.getName()) {
          case "sheet" -> addSheet(part);
          // An extension has an element of the same name, without this attribute.
          case "workbookPr" ->
              dates = part.isAttributeTrue("date1904") ? DateSystem.FROM_1904 : dates;
          case "calcPr" ->
              hasPlaceholderResults =
                  part.isAttributeTrue("fullCalcOnLoad")
                      && part.getAttribute("calcId").equals(XLSXWRITER_CALCULATION_ID);
          default -> {}
        }
      }
    }
  }

  private void addSheet(XmlPart part) throws CorruptFileException {
    String name = RichText.decodeEscapes(part.getAttribute("name"));
    String id = part.getAttribute("id");
    // A converted macro module is listed as a sheet without a part.
    Relationship target = id.isEmpty() ? new Relationship("", "") : relationships.get(id);
    if (target == null) {
      throw part.createError("the sheet '%s' has no part".formatted(name));
    }
    checkPartCount(part, sheets.size());
    boolean isHidden = part.getAttribute("state").matches("hidden|veryHidden");
    sheets.add(new Sheet(sheets.size(), name, target.type().equals("worksheet"), isHidden));
    sheetPartNames.add(target.partName());
  }

  /** Returns the relationships of a part by their ID; an empty name denotes the package. */
  private Map<String, Relationship> readRelationships(String partName) throws IOException {
    String directory = FilenameUtils.getPath(partName);
    Map<String, Relationship> byId = new HashMap<>();
    try (XmlPart part = openPart(directory + "_rels/" + Keys.getName(partName) + ".rels")) {
      while (part.nextElement()) {
        String target = part.getAttribute("Target");
        String path = target.startsWith("/") ? target.substring(1) : directory + target;
        String normalized = FilenameUtils.normalize(path, true);
        checkPartCount(part, byId.size());
        byId.put(
            part.getAttribute("Id"),
            new Relationship(
                Keys.getName(part.getAttribute("Type")), normalized == null ? path : normalized));
      }
    }
    return byId;
  }

  private SharedStrings readSharedStrings() throws IOException {
    Optional<String> name = findPart(relationships, "sharedStrings").filter(zip::hasEntry);
    if (name.isEmpty()) {
      return SharedStrings.EMPTY;
    }
    try (XmlPart part = openPart(name.get())) {
      return SharedStrings.readTable(part, includesPhonetics);
    }
  }

  private CellStyles readStyles() throws IOException {
    CellStyles styles = new CellStyles();
    Optional<String> name = findPart(relationships, "styles");
    if (name.isEmpty()) {
      return styles;
    }
    try (XmlPart part = openPart(name.get())) {
      for (String section = ""; part.nextElement(); ) {
        if (part.getDepth() == 2) {
          section = part.getName();
        } else if (section.equals("numFmts") && part.getName().equals("numFmt")) {
          styles.addFormat(part.getIndexAttribute("numFmtId", 0), part.getAttribute("formatCode"));
        } else if (section.equals("cellXfs") && part.getName().equals("xf")) {
          styles.addStyle(part.getIndexAttribute("numFmtId", 0));
        }
      }
    }
    return styles;
  }

  private XmlPart openPart(String name) throws IOException {
    return new XmlPart(name, zip.openEntry(name));
  }

  private static Optional<String> findPart(Map<String, Relationship> candidates, String type) {
    return candidates.values().stream()
        .filter(relationship -> relationship.type().equals(type))
        .map(Relationship::partName)
        .findFirst();
  }

  private static void checkPartCount(XmlPart part, int count) throws CorruptFileException {
    if (count > MAX_PARTS) {
      throw part.createError("more than %d parts are listed".formatted(MAX_PARTS));
    }
  }
}
