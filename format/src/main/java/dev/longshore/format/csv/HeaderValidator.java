package dev.longshore.format.csv;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.format.CorruptFileException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Rejects a first line that is not a plausible header, before it can become columns.
 *
 * @param isKnownColumn whether the schema already has a column of this name
 */
record HeaderValidator(Options options, Predicate<String> isKnownColumn) {
  private static final int MAX_EXCERPT_LENGTH = 60;

  private static final Pattern CONTROL_CHARACTER = Pattern.compile("[\\p{Cntrl}&&[^\\s]]");

  private static final Pattern JSON =
      Pattern.compile("\\[?\\s*+\\{\\s*+(\"|$)|\\[\\s*+([\"\\[]|$)");

  /** Headers such as {@code <TICKER>,<DATE>} exist, so a bare tag must be the whole line. */
  private static final Pattern MARKUP =
      Pattern.compile("<[?!]|<[\\w:.-]++(\\s++[\\w:.-]++\\s*+=|>$|>[^<]*+</|><|\\s*+/>)");

  private static final Pattern OTHER_DOCUMENT = Pattern.compile("%PDF-|%!PS|\\{\\\\rtf|#!/|---$");
  private static final Pattern INI_SECTION = Pattern.compile("\\[[^\\[\\]]++]");
  private static final Pattern INI_ENTRY = Pattern.compile("[\\w. -]++=");

  /** A number, date, time, Boolean, e-mail address, URL or UUID. */
  private static final Pattern DATA_VALUE =
      Pattern.compile(
          "(?i)[-+]?\\p{Sc}?\\.?\\d[\\d.,:/ +-]*+(e[-+]?\\d++|%|t\\d[\\d.:+-]*+z?)?"
              + "|true|false"
              + "|[\\w.+-]++@[\\w-]++(\\.[\\w-]++)++"
              + "|https?://\\S++"
              + "|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /**
   * Checks the first row of {@code sample}.
   *
   * @param candidates the file's samples under every possible delimiter
   */
  void validateHeader(CsvSample sample, List<CsvSample> candidates) throws CorruptFileException {
    String line = String.join(sample.getDelimiter(), sample.getFirstRow());
    if (sample.getFirstRow().stream().anyMatch(name -> CONTROL_CHARACTER.matcher(name).find())) {
      throw createError(
          line,
          "contains control characters, so it is binary data and not a header. If one of them is"
              + " the delimiter, set the option %s".formatted(FormatOptions.SEPARATOR));
    }
    if (!options.isSet(FormatOptions.SKIP_ROWS)) {
      checkMarkup(sample, line);
      checkTitle(sample, candidates, line);
    }
    if (!options.isSet(FormatOptions.HEADER)) {
      checkDataValues(sample, line);
    }
  }

  private static void checkMarkup(CsvSample sample, String line) throws CorruptFileException {
    String text = line.strip();
    boolean isJson = JSON.matcher(text).lookingAt();
    boolean isIni =
        INI_SECTION.matcher(text).matches()
            && sample.getBodyRows().stream()
                .anyMatch(row -> INI_ENTRY.matcher(row.get(0)).lookingAt());
    if (isJson
        || isIni
        || MARKUP.matcher(text).lookingAt()
        || OTHER_DOCUMENT.matcher(text).lookingAt()) {
      throw createError(
          line,
          "is %s and not a header. Check %s, or set the option %s to 0 if this is the header"
              .formatted(
                  isJson ? "JSON" : "markup", SourceOptions.FORMAT, FormatOptions.SKIP_ROWS));
    }
  }

  private static void checkTitle(CsvSample sample, List<CsvSample> candidates, String line)
      throws CorruptFileException {
    String delimiter = sample.getWidth() > 1 ? sample.getDelimiter() : null;
    boolean hasTitle =
        sample.startsWithTitle(null)
            || (sample.getConsistency() != CsvSample.Consistency.ALL_ROWS
                && candidates.stream()
                    .filter(other -> !other.getDelimiter().equals(sample.getDelimiter()))
                    .anyMatch(other -> other.startsWithTitle(delimiter)));
    if (hasTitle) {
      throw createError(
          line,
          ("looks like a title and not like the header of the rows below it. Set the option %s to"
                  + " the number of lines above the header, or to 0 if this is the header; for a"
                  + " file of one column, set %s")
              .formatted(FormatOptions.SKIP_ROWS, FormatOptions.SEPARATOR));
    }
  }

  private void checkDataValues(CsvSample sample, String line) throws CorruptFileException {
    for (String field : sample.getFirstRow()) {
      String name = ColumnNames.trimName(field);
      if (DATA_VALUE.matcher(name).matches() && !isKnownColumn.test(name)) {
        throw createError(
            line,
            ("looks like data and not like a header, because of '%s'. Set the option %s to false"
                    + " if the files have no header, or to true if these are column names")
                .formatted(formatExcerpt(name), FormatOptions.HEADER));
      }
    }
  }

  private static CorruptFileException createError(String line, String predicate) {
    return new CorruptFileException(
        "its first line, '%s', %s".formatted(formatExcerpt(line), predicate), null);
  }

  private static String formatExcerpt(String text) {
    return text.substring(0, Math.min(text.length(), MAX_EXCERPT_LENGTH))
        .replaceAll("[\\p{Cc}&&[^\\t]]", "?");
  }
}
