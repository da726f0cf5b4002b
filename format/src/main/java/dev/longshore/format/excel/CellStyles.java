package dev.longshore.format.excel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The number format of each cell style. Formats must be added before the styles that use them. */
final class CellStyles {
  private static final int MAX_FORMAT_ID = 0xFFFF;

  private final Map<Integer, NumberStyle> declaredFormats = new HashMap<>();
  private final List<NumberStyle> styles = new ArrayList<>();

  void addFormat(int id, String code) {
    if (id >= 0 && id <= MAX_FORMAT_ID) {
      declaredFormats.put(id, NumberStyle.ofFormatCode(code));
    }
  }

  void addStyle(int formatId) {
    styles.add(declaredFormats.getOrDefault(formatId, NumberStyle.ofBuiltInFormat(formatId)));
  }

  /** As in Excel, a style that does not exist is the default one. */
  NumberStyle getNumberStyle(int styleIndex) {
    return styleIndex >= 0 && styleIndex < styles.size()
        ? styles.get(styleIndex)
        : NumberStyle.NUMBER;
  }
}
