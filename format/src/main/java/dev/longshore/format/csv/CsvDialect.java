package dev.longshore.format.csv;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Option;
import dev.longshore.core.options.Options;
import dev.longshore.format.value.ValueReaders;
import dev.longshore.format.value.ValueSettings;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the options specify about CSV files. What they leave open is detected for each file, which
 * gives its {@link CsvSyntax}.
 *
 * @param quote the quote character, or {@link #NONE}
 * @param escape the character that escapes a quote; {@link #NONE} if the option is not set
 * @param declaredWidth the number of columns in the declared schema, or {@link #UNKNOWN_WIDTH}
 */
record CsvDialect(Options options, boolean hasHeader, int quote, int escape, int declaredWidth)
    implements Serializable {
  /** Equals neither a byte nor the end of the file. */
  static final int NONE = -2;

  static final int UNKNOWN_WIDTH = -1;

  private static final List<String> COMMON_DELIMITERS = List.of(",", ";", "\t", "|");

  static CsvDialect of(Options options, int declaredWidth) {
    int quote = getAsciiCharacter(options, FormatOptions.QUOTE, NONE);
    int escape =
        options.isSet(FormatOptions.ESCAPE)
            ? getAsciiCharacter(options, FormatOptions.ESCAPE, quote)
            : NONE;
    getAsciiCharacter(options, FormatOptions.ESCAPE_OF_ESCAPE, NONE);
    if (options.find(FormatOptions.SEPARATOR).orElse("").indexOf(quote) >= 0) {
      throw createOptionError(FormatOptions.SEPARATOR, "must not contain the quote character");
    }
    if (options.find(FormatOptions.ESCAPE_UNQUOTED_VALUES).orElse(false)
        && (escape == NONE || escape == quote)) {
      throw createOptionError(
          FormatOptions.ESCAPE_UNQUOTED_VALUES,
          "requires %s to be set to a character other than the quote"
              .formatted(FormatOptions.ESCAPE));
    }
    boolean hasHeader = options.find(FormatOptions.HEADER).orElse(declaredWidth == UNKNOWN_WIDTH);
    return new CsvDialect(options, hasHeader, quote, escape, declaredWidth);
  }

  /** Returns the delimiters that a file may have, the most likely first. */
  List<String> getDelimiters() {
    return options
        .find(FormatOptions.SEPARATOR)
        .map(List::of)
        .orElseGet(
            () -> COMMON_DELIMITERS.stream().filter(common -> common.indexOf(quote) < 0).toList());
  }

  /** Returns the syntax that the options give: RFC 4180, unless they set {@code escape}. */
  CsvSyntax createSyntax(String delimiter) {
    return new CsvSyntax(
        delimiter,
        quote,
        escape == NONE ? quote : escape,
        escape == NONE ? quote : getEscapeOfEscape(escape),
        options.find(FormatOptions.ESCAPE_UNQUOTED_VALUES).orElse(quote == NONE && escape != NONE),
        options.find(FormatOptions.IGNORE_LEADING_WHITE_SPACE).orElse(false),
        options.find(FormatOptions.IGNORE_TRAILING_WHITE_SPACE).orElse(false));
  }

  /** Returns the syntax for a record that {@code syntax} cannot parse, if the options allow one. */
  @Nullable CsvSyntax getAlternativeSyntax(CsvSyntax syntax) {
    if (detectsUnquotedEscapes()) {
      return syntax.withUnquotedEscapes(!syntax.escapesUnquoted());
    }
    return escape == NONE && quote != NONE
        ? syntax.withQuoting(quote, '\\', getEscapeOfEscape('\\'))
        : null;
  }

  /** Spark escapes only within quotes, while Redshift and MySQL escape outside them too. */
  boolean detectsUnquotedEscapes() {
    return escape != NONE
        && escape != quote
        && !options.isSet(FormatOptions.ESCAPE_UNQUOTED_VALUES);
  }

  ValueReaders createValueReaders(ValueSettings settings) {
    Map<String, Double> specialValues = new HashMap<>();
    specialValues.put("NaN", Double.NaN);
    specialValues.put("Infinity", Double.POSITIVE_INFINITY);
    specialValues.put("+Infinity", Double.POSITIVE_INFINITY);
    specialValues.put("-Infinity", Double.NEGATIVE_INFINITY);
    // The spellings of pandas, Arrow and DuckDB.
    specialValues.put("nan", Double.NaN);
    specialValues.put("inf", Double.POSITIVE_INFINITY);
    specialValues.put("-inf", Double.NEGATIVE_INFINITY);
    specialValues.put(options.get(FormatOptions.NAN_VALUE), Double.NaN);
    specialValues.put(options.get(FormatOptions.POSITIVE_INFINITY), Double.POSITIVE_INFINITY);
    specialValues.put(options.get(FormatOptions.NEGATIVE_INFINITY), Double.NEGATIVE_INFINITY);
    return new ValueReaders(settings, specialValues);
  }

  private int getEscapeOfEscape(int defaultValue) {
    return getAsciiCharacter(options, FormatOptions.ESCAPE_OF_ESCAPE, defaultValue);
  }

  private static int getAsciiCharacter(Options options, Option<String> option, int defaultValue) {
    String text = options.find(option).orElse("");
    if (!text.isEmpty() && text.charAt(0) >= 0x80) {
      throw createOptionError(option, "must be an ASCII character");
    }
    return text.isEmpty() ? defaultValue : text.charAt(0);
  }

  private static CloudFilesException createOptionError(Option<?> option, String requirement) {
    return new CloudFilesException(
        ErrorCode.CF_INVALID_OPTION_VALUE, "The option %s %s.".formatted(option, requirement));
  }
}
