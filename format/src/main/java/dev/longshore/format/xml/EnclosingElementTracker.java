package dev.longshore.format.xml;

import dev.longshore.core.options.XmlOptions;
import dev.longshore.format.CorruptFileException;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tracks the tags outside the rows, to detect a truncated file or a wrong {@code rowTag}. */
final class EnclosingElementTracker {
  private static final Pattern NAME_PATTERN = Pattern.compile("^<([^\\s/>]+)|\\s([^\\s=]++)\\s*+=");
  private static final int MAX_REPORTED_NAMES = 8;

  private final String rowTag;
  private final Predicate<String> isColumn;
  private final Set<String> elementNames = new LinkedHashSet<>();
  private @Nullable String dataEvidence;
  private boolean hasRows;
  private String outermostTag = "";
  private int depth;

  /** {@code isColumn} receives element and attribute names from {@link #normalizeName}. */
  EnclosingElementTracker(String rowTag, Predicate<String> isColumn) {
    this.rowTag = rowTag;
    this.isColumn = isColumn;
  }

  static String normalizeName(String name) {
    return name.substring(name.lastIndexOf(':') + 1).toLowerCase(Locale.ROOT);
  }

  void resetState() {
    elementNames.clear();
    dataEvidence = null;
    hasRows = false;
    depth = 0;
  }

  void recordRow() {
    hasRows = true;
  }

  /** Records a start tag, an end tag or an empty element. */
  void recordTag(String tag) {
    if (tag.startsWith("</")) {
      depth = Math.max(0, depth - 1);
      return;
    }
    if (!hasRows) {
      recordNames(tag);
    }
    if (!tag.endsWith("/>") && depth++ == 0) {
      outermostTag = tag;
    }
  }

  /** Returns and clears the start tag of an element that is open at the end of the file. */
  Optional<String> pollUnclosedTag() {
    boolean isOpen = depth > 0;
    depth = 0;
    return isOpen ? Optional.of(outermostTag) : Optional.empty();
  }

  /** Throws if the file has no rows but has data under another tag. */
  void checkRowTagMatched() throws CorruptFileException {
    if (!hasRows && dataEvidence != null) {
      throw new CorruptFileException(
          "it has no element <%s>, but it has %s. Set the option %s to the element that is one row; the first are %s"
              .formatted(rowTag, dataEvidence, XmlOptions.ROW_TAG, String.join(", ", elementNames)),
          null);
    }
  }

  private void recordNames(String tag) {
    for (Matcher names = NAME_PATTERN.matcher(tag); names.find(); ) {
      boolean isElement = names.group(1) != null;
      String name = names.group(isElement ? 1 : 2);
      if (isElement && elementNames.size() < MAX_REPORTED_NAMES) {
        elementNames.add(name);
      }
      if (dataEvidence == null && isElement && normalizeName(name).equals(normalizeName(rowTag))) {
        dataEvidence = "<" + name + ">";
      } else if (dataEvidence == null && depth > 0 && isColumn.test(normalizeName(name))) {
        dataEvidence = "data under the name " + name;
      }
    }
  }
}
