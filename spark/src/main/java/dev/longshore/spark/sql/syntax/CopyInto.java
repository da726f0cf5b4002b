package dev.longshore.spark.sql.syntax;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A {@code COPY INTO} statement.
 *
 * @param isByPosition also true if there are {@code columns}
 * @param validatedRowCount null without {@code VALIDATE}
 */
public record CopyInto(
    TableName table,
    boolean isByPosition,
    List<String> columns,
    Source source,
    @Nullable Integer validatedRowCount,
    boolean isForced,
    boolean mergesSchema) {
  public static final String KEYWORDS = "COPY INTO";
  public static final int ALL_ROWS = Integer.MAX_VALUE;

  private static final int MAX_FILE_NAMES = 1000;

  /** The files to load, and how they are read. */
  public record Source(
      String path,
      @Nullable String selectList,
      String format,
      List<String> fileNames,
      @Nullable String pattern,
      Map<String, String> options) {
    @Override
    public String toString() {
      return format + " files";
    }
  }

  public static CopyInto parse(TokenStream tokens) {
    return new Parser(tokens).parseStatement();
  }

  private static final class Parser {
    private final TokenStream tokens;
    private @Nullable String selectList;
    private String format = "";
    private @Nullable Integer validatedRowCount;
    private List<String> fileNames = List.of();
    private @Nullable String pattern;
    private Map<String, String> formatOptions = Map.of();
    private Map<String, String> copyOptions = new TreeMap<>();

    Parser(TokenStream tokens) {
      this.tokens = tokens;
    }

    CopyInto parseStatement() {
      tokens.expectKeywords(KEYWORDS);
      TableName table = tokens.readTableName();
      rejectCredentials();
      List<String> columns =
          tokens.isNext("(") ? tokens.readList(tokens::readIdentifier) : List.of();
      boolean isByPosition = !columns.isEmpty() || tokens.consumeIf("BY POSITION");
      String path = parseFromClause();
      Set<String> clauses = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      while (!tokens.isAtEnd() && !tokens.isNext(";")) {
        if (!clauses.add(tokens.peekToken(0).text())) {
          throw tokens.createSyntaxError("this clause is specified twice");
        }
        parseClause();
      }
      if (format.isEmpty()) {
        throw tokens.createSyntaxError("expected FILEFORMAT");
      } else if (pattern != null && !fileNames.isEmpty()) {
        throw tokens.createSyntaxError("FILES and PATTERN cannot be combined");
      }
      boolean isForced = removeFlag("force");
      boolean mergesSchema = removeFlag("mergeSchema");
      if (!copyOptions.isEmpty()) {
        throw tokens.createSyntaxError(
            "COPY_OPTIONS takes force and mergeSchema, not " + copyOptions.keySet());
      }
      tokens.expectEnd();
      Source source = new Source(path, selectList, format, fileNames, pattern, formatOptions);
      return new CopyInto(
          table, isByPosition, columns, source, validatedRowCount, isForced, mergesSchema);
    }

    private String parseFromClause() {
      tokens.expectKeywords("FROM");
      if (tokens.consumeIf("( SELECT")) {
        selectList =
            tokens.readText(
                () -> tokens.isNext("FROM") && tokens.peekToken(1).kind() == Token.Kind.STRING);
        tokens.expectKeywords("FROM");
      }
      String path = tokens.readString();
      rejectCredentials();
      if (selectList != null && !tokens.consumeIf(")")) {
        throw tokens.createSyntaxError("expected ), as this SELECT takes no WHERE or GROUP BY");
      }
      return path;
    }

    private void rejectCredentials() {
      if (tokens.isNextAnyOf("WITH", "CREDENTIALS", "ENCRYPTION")) {
        throw TokenStream.createUnsupportedError(
            "WITH (CREDENTIAL ... ENCRYPTION ...)",
            "put the store's credentials and encryption settings in the Hadoop configuration");
      }
    }

    private void parseClause() {
      rejectCredentials();
      if (tokens.consumeIf("FILEFORMAT")) {
        tokens.expectKeywords("=");
        boolean isString = tokens.peekToken(0).kind() == Token.Kind.STRING;
        format = (isString ? tokens.readString() : tokens.readIdentifier());
        format = format.toLowerCase(Locale.ROOT);
      } else if (tokens.consumeIf("VALIDATE")) {
        validatedRowCount = parseRowCount();
      } else if (tokens.consumeIf("FILES")) {
        tokens.expectKeywords("=");
        fileNames = tokens.readList(tokens::readString);
        if (fileNames.size() > MAX_FILE_NAMES) {
          throw tokens.createSyntaxError("FILES takes at most " + MAX_FILE_NAMES + " names");
        }
      } else if (tokens.consumeIf("PATTERN")) {
        tokens.expectKeywords("=");
        pattern = tokens.readString();
      } else if (tokens.consumeIf("FORMAT_OPTIONS")) {
        formatOptions = tokens.readOptions();
      } else if (tokens.consumeIf("COPY_OPTIONS")) {
        copyOptions = tokens.readOptions();
      } else {
        throw tokens.createSyntaxError(
            "expected FILEFORMAT, VALIDATE, FILES, PATTERN, FORMAT_OPTIONS or COPY_OPTIONS");
      }
    }

    private int parseRowCount() {
      if (tokens.consumeIf("ALL") || !tokens.peekToken(1).matches("ROWS")) {
        return ALL_ROWS;
      } else if (!tokens.peekToken(0).text().matches("[1-9]\\d{0,8}")) {
        throw tokens.createSyntaxError("expected a row count from 1 to 999999999");
      }
      int rowCount = Integer.parseInt(tokens.readToken().text());
      tokens.expectKeywords("ROWS");
      return rowCount;
    }

    private boolean removeFlag(String key) {
      String value = copyOptions.remove(key);
      if (value != null && !value.matches("(?i)true|false")) {
        throw tokens.createSyntaxError("the copy option " + key + " must be true or false");
      }
      return Boolean.parseBoolean(value);
    }
  }
}
