package dev.longshore.core.options;

import java.nio.charset.Charset;
import java.util.Locale;

/** How files are parsed: Spark's own JSON and CSV options, and the readers' additions. */
public final class FormatOptions {
  /** How a record that cannot be read completely is handled. */
  public enum ParseMode {
    PERMISSIVE,
    DROPMALFORMED,
    FAILFAST
  }

  /** How a quoted CSV value that contains an unescaped quote is read. */
  public enum UnescapedQuotes {
    STOP_AT_DELIMITER,
    BACK_TO_DELIMITER,
    STOP_AT_CLOSING_QUOTE,
    SKIP_VALUE,
    RAISE_ERROR
  }

  /** How a binary file's dates before 1582 are read: in the Julian calendar, as stored, or not. */
  public enum RebaseMode {
    LEGACY,
    CORRECTED,
    EXCEPTION
  }

  private static final long MAX_RECORD_BYTES = 1L << 30;

  public static final Option<ParseMode> MODE =
      Option.ofEnum("mode", ParseMode.class)
          .withDescription(
              "How a malformed record is handled, as in Spark. Without it the record is kept if its text"
                  + " can be stored, and otherwise stops the stream: see [formats](formats.md).");

  public static final Option<String> CORRUPT_RECORD_COLUMN =
      Option.ofString("columnNameOfCorruptRecord")
          .withDescription(
              "The `STRING` column that receives a malformed record's text, if the schema has it. The"
                  + " default is Spark's setting, `_corrupt_record`.");

  public static final Option<String> BAD_RECORDS_PATH =
      Option.ofPath("badRecordsPath")
          .withDescription(
              "A directory in which bad records and files are logged instead of being read.");

  public static final Option<Charset> ENCODING =
      Option.of("encoding", "an encoding such as windows-1252", Charset::forName)
          .withAlias("charset")
          .withDefault("UTF-8")
          .withDescription("The encoding of text files that have no byte-order mark.");

  public static final Option<String> LINE_SEPARATOR =
      Option.of("lineSep", "one or more characters", FormatOptions::requireNonEmpty)
          .withDescription("The line separator. By default LF, CRLF and CR all end a line.");

  public static final Option<Boolean> MULTI_LINE =
      Option.ofBoolean("multiLine")
          .withDescription(
              "JSON and CSV records may span lines without it. `true` keeps files from being split;"
                  + " `false` ends a CSV record at the end of its line even inside quotes.");

  public static final Option<Long> MAX_RECORD_SIZE =
      Option.of("maxRecordSize", "a size from 1k to 1g", FormatOptions::parseRecordSize)
          .withDefault("128m")
          .withDescription(
              "The maximum size of a record in a text format. A file with a larger one fails.");

  public static final Option<String> DATE_FORMAT =
      Option.ofString("dateFormat")
          .withDescription(
              "A Spark pattern for dates, such as `dd.MM.yyyy`. Without it, ISO 8601 is read, and"
                  + " type inference detects an unambiguous pattern.");

  public static final Option<String> TIMESTAMP_FORMAT =
      Option.ofString("timestampFormat")
          .withDescription("A Spark pattern for `TIMESTAMP` values. ISO 8601 by default.");

  public static final Option<String> TIMESTAMP_NTZ_FORMAT =
      Option.ofString("timestampNTZFormat")
          .withDescription("A Spark pattern for `TIMESTAMP_NTZ` values. ISO 8601 by default.");

  public static final Option<Boolean> DATE_TIME_FALLBACK =
      Option.ofBoolean("enableDateTimeParsingFallback")
          .withDefault("false")
          .withDescription("Whether a value that does not match its pattern is tried as ISO 8601.");

  public static final Option<Locale> LOCALE =
      Option.of("locale", "a language tag such as de-DE", FormatOptions::parseLocale)
          .withDescription(
              "The language of month names, and the decimal and grouping separators of every"
                  + " numeric type. Without it, type inference detects them.");

  public static final Option<Boolean> PRIMITIVES_AS_STRING =
      createFlagDefaultFalse(
          "primitivesAsString", "JSON: whether numbers and booleans are inferred as strings.");

  public static final Option<Boolean> PREFERS_DECIMAL =
      createFlagDefaultFalse(
          "prefersDecimal", "JSON: whether fractions are inferred as `DECIMAL`, not `DOUBLE`.");

  public static final Option<Boolean> INFER_TIMESTAMP =
      createFlagDefaultFalse(
          "inferTimestamp", "JSON: whether strings may be inferred as timestamps.");

  public static final Option<Boolean> DROP_FIELD_IF_ALL_NULL =
      createFlagDefaultFalse(
          "dropFieldIfAllNull", "JSON: whether inference omits fields that are always empty.");

  public static final Option<Boolean> ALLOW_COMMENTS =
      createFlagDefaultFalse(
          "allowComments", "JSON: whether `//` and `/* */` comments are allowed.");

  public static final Option<Boolean> ALLOW_UNQUOTED_FIELD_NAMES =
      createFlagDefaultFalse("allowUnquotedFieldNames", "JSON: whether names may lack quotes.");

  public static final Option<Boolean> ALLOW_SINGLE_QUOTES =
      createFlagDefaultTrue(
          "allowSingleQuotes", "JSON: whether strings may be enclosed in single quotes.");

  public static final Option<Boolean> ALLOW_NUMERIC_LEADING_ZEROS =
      createFlagDefaultFalse("allowNumericLeadingZeros", "JSON: whether `007` is a number.");

  public static final Option<Boolean> ALLOW_NON_NUMERIC_NUMBERS =
      createFlagDefaultTrue(
          "allowNonNumericNumbers", "JSON: whether `NaN` and `Infinity` are numbers.");

  public static final Option<Boolean> ALLOW_ANY_ESCAPE =
      createFlagDefaultFalse(
          "allowBackslashEscapingAnyCharacter", "JSON: whether any character may be escaped.");

  public static final Option<Boolean> ALLOW_UNQUOTED_CONTROL_CHARS =
      createFlagDefaultFalse(
          "allowUnquotedControlChars",
          "JSON: whether strings may contain unescaped control characters.");

  public static final Option<Boolean> HEADER =
      Option.ofBoolean("header")
          .withDescription(
              "CSV: whether each file starts with its column names. `true` by default, or `false`"
                  + " with a declared schema. Only an explicit `true` accepts names that look like data.");

  public static final Option<String> SEPARATOR =
      Option.of("sep", "one or more characters, such as ; or \\t", FormatOptions::parseSeparator)
          .withAlias("delimiter")
          .withDescription(
              "CSV: the delimiter. By default each file's own: comma, semicolon, tab or"
                  + " vertical bar.");

  public static final Option<String> QUOTE =
      createCharacterOption("quote")
          .withDefault("\"")
          .withDescription("CSV: the quote; empty for none.");

  public static final Option<String> ESCAPE =
      createCharacterOption("escape")
          .withDescription(
              "CSV: the character that escapes a quote. By default a second quote, as in RFC 4180,"
                  + " or a backslash in a record that RFC 4180 cannot parse.");

  public static final Option<Boolean> ESCAPE_UNQUOTED_VALUES =
      Option.ofBoolean("escapeUnquotedValues")
          .withDescription(
              "CSV: whether `escape` also applies outside quotes, as in Redshift and MySQL unloads."
                  + " By default it does if `quote` is empty or the field counts require it.");

  public static final Option<String> ESCAPE_OF_ESCAPE =
      createCharacterOption("charToEscapeQuoteEscaping")
          .withDescription(
              "CSV: the character that escapes the `escape` character. By default, that character.");

  public static final Option<UnescapedQuotes> UNESCAPED_QUOTE_HANDLING =
      Option.ofEnum("unescapedQuoteHandling", UnescapedQuotes.class)
          .withDefault("STOP_AT_DELIMITER")
          .withDescription(
              "CSV: how an unescaped quote within a quoted value is handled, as in Spark.");

  public static final Option<String> COMMENT =
      createCharacterOption("comment")
          .withDescription("CSV: lines that start with this character are skipped.");

  public static final Option<Integer> SKIP_ROWS =
      Option.ofInteger("skipRows", 0)
          .withDescription(
              "CSV: how many lines, blank ones included, come before the header. Setting it, even"
                  + " to 0, disables the checks for a title and for markup.");

  public static final Option<Boolean> IGNORE_LEADING_WHITE_SPACE =
      Option.ofBoolean("ignoreLeadingWhiteSpace")
          .withDescription(
              "CSV: whether spaces before a value are dropped. By default, those after a delimiter"
                  + " are, if the header has a space after every delimiter.");

  public static final Option<Boolean> IGNORE_TRAILING_WHITE_SPACE =
      Option.ofBoolean("ignoreTrailingWhiteSpace")
          .withDescription(
              "CSV: whether spaces after a value are dropped. By default they are if the header has"
                  + " spaces on both sides of every delimiter.");

  public static final Option<String> NULL_VALUE =
      Option.ofString("nullValue")
          .withDescription("CSV: the unquoted text that is read as null. Empty by default.");

  public static final Option<String> EMPTY_VALUE =
      Option.ofString("emptyValue")
          .withDescription("CSV: the text that an empty quoted value is read as.");

  public static final Option<String> NAN_VALUE =
      Option.ofString("nanValue")
          .withDefault("NaN")
          .withDescription("CSV: the text for not-a-number.");

  public static final Option<String> POSITIVE_INFINITY =
      Option.ofString("positiveInf")
          .withDefault("Inf")
          .withDescription("CSV: the text for infinity.");

  public static final Option<String> NEGATIVE_INFINITY =
      Option.ofString("negativeInf")
          .withDefault("-Inf")
          .withDescription("CSV: the text for negative infinity.");

  public static final Option<Boolean> PREFER_DATE =
      createFlagDefaultTrue(
          "preferDate", "CSV: whether columns of dates are inferred as `DATE`, not as timestamps.");

  public static final Option<Boolean> MERGE_SCHEMA =
      Option.ofBoolean("mergeSchema")
          .withDescription("CSV: `false` infers only the columns of the oldest sampled file.");

  public static final Option<Boolean> ENFORCE_SCHEMA =
      createFlagDefaultTrue(
          "enforceSchema",
          "CSV: `false` rejects a header that differs from a declared schema read by position.");

  public static final Option<Boolean> FAIL_ON_UNKNOWN_FIELDS =
      createFlagDefaultFalse(
          "failOnUnknownFields", "CSV: whether a column outside the schema stops the stream.");

  public static final Option<Boolean> FAIL_ON_WIDENED_FIELDS =
      createFlagDefaultFalse(
          "failOnWidenedFields", "CSV: whether a value that needs a wider type stops the stream.");

  public static final Option<Integer> MAX_COLUMNS =
      Option.ofInteger("maxColumns", 1)
          .withDefault("20480")
          .withDescription(
              "The maximum number of columns in a schema, fields in a struct and values in a CSV"
                  + " record.");

  public static final Option<Integer> MAX_CHARS_PER_COLUMN =
      Option.ofInteger("maxCharsPerColumn", -1)
          .withDefault("-1")
          .withDescription(
              "CSV: the maximum length of a value; -1 for no limit but `maxRecordSize`.");

  public static final Option<Boolean> WHOLE_TEXT =
      createFlagDefaultFalse(
          "wholeText", "Text: whether each file is one row, instead of each line.");

  public static final Option<RebaseMode> DATETIME_REBASE_MODE =
      Option.ofEnum("datetimeRebaseMode", RebaseMode.class)
          .withDescription(
              "Parquet, Avro: the calendar of dates before 1582 and times before 1900 in files that"
                  + " Spark did not write: see [the formats](parquet-avro-orc-xml.md#options).");

  public static final Option<RebaseMode> INT96_REBASE_MODE =
      Option.ofEnum("int96RebaseMode", RebaseMode.class)
          .withDescription("Parquet: the same for `INT96` timestamps.");

  private FormatOptions() {}

  private static Option<Boolean> createFlagDefaultFalse(String key, String description) {
    return Option.ofBoolean(key).withDefault("false").withDescription(description);
  }

  private static Option<Boolean> createFlagDefaultTrue(String key, String description) {
    return Option.ofBoolean(key).withDefault("true").withDescription(description);
  }

  /** Spark accepts both the empty string and NUL for "none". */
  private static Option<String> createCharacterOption(String key) {
    return Option.of(
        key,
        "one character, or empty",
        text -> {
          ValueParsers.checkArgument(
              text.length() <= 1 && !text.equals("\n") && !text.equals("\r"));
          return text.replace("\0", "");
        });
  }

  private static String requireNonEmpty(String text) {
    ValueParsers.checkArgument(!text.isEmpty());
    return text;
  }

  private static String parseSeparator(String text) {
    String separator = text.equals("\\") ? text : text.replace("\\u0000", "\0").translateEscapes();
    ValueParsers.checkArgument(!separator.contains("\n") && !separator.contains("\r"));
    return requireNonEmpty(separator);
  }

  private static long parseRecordSize(String text) {
    long size = ValueParsers.parseByteSize(text);
    ValueParsers.checkArgument(size >= 1024 && size <= MAX_RECORD_BYTES);
    return size;
  }

  private static Locale parseLocale(String text) {
    Locale locale = Locale.forLanguageTag(text.strip().replace('_', '-'));
    ValueParsers.checkArgument(!locale.getLanguage().isEmpty());
    return locale;
  }
}
