package dev.longshore.format.csv;

/**
 * One way of writing fields. Characters are ASCII values, or {@link CsvDialect#NONE}.
 *
 * @param escape escapes a quote within quotes; a doubled quote is always accepted as well
 * @param escapesUnquoted whether {@code escape} also applies outside quotes
 * @param trimsAfterDelimiter whether padding is dropped at the start of every field but the first
 * @param trimsBeforeDelimiter whether padding is dropped at the end of every unquoted field
 */
record CsvSyntax(
    String delimiter,
    int quote,
    int escape,
    int escapeOfEscape,
    boolean escapesUnquoted,
    boolean trimsAfterDelimiter,
    boolean trimsBeforeDelimiter) {

  CsvSyntax withQuoting(int newQuote, int newEscape, int newEscapeOfEscape) {
    return new CsvSyntax(
        delimiter,
        newQuote,
        newEscape,
        newEscapeOfEscape,
        escapesUnquoted,
        trimsAfterDelimiter,
        trimsBeforeDelimiter);
  }

  CsvSyntax withUnquotedEscapes(boolean isEnabled) {
    return new CsvSyntax(
        delimiter,
        quote,
        escape,
        escapeOfEscape,
        isEnabled,
        trimsAfterDelimiter,
        trimsBeforeDelimiter);
  }

  CsvSyntax withTrimming(boolean afterDelimiter, boolean beforeDelimiter) {
    return new CsvSyntax(
        delimiter, quote, escape, escapeOfEscape, escapesUnquoted, afterDelimiter, beforeDelimiter);
  }
}
