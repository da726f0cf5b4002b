package dev.longshore.spark.sql.syntax;

import dev.longshore.format.shim.SparkVersion;
import dev.longshore.spark.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The query of a streaming table, whose sources are rewritten for every version of Spark. */
public final class StreamingQueryText {
  public static final String STREAM_FILES_FUNCTION = "stream_read_files";
  public static final String CLOUD_FILES_FUNCTION = "cloud_files";
  public static final String STREAM_TABLE_FUNCTION = "longshore_stream_table";

  /** The named argument that supplies {@code schemaLocation} unless the query sets it. */
  public static final String DEFAULT_SCHEMA_LOCATION = "longshore_schema_location";

  private final TokenStream tokens;
  private final int start;
  private final List<Replacement> replacements = new ArrayList<>();
  private final List<String> sources = new ArrayList<>();
  private final List<String> optionKeys = new ArrayList<>();
  private int end;

  /** {@code text} takes the directory of the schema locations. */
  private record Replacement(int start, int end, Function<@Nullable String, String> text) {}

  private StreamingQueryText(TokenStream tokens) {
    this.tokens = tokens;
    this.start = tokens.peekToken(0).start();
  }

  /** Reads the rest of the statement. */
  static StreamingQueryText parse(TokenStream tokens) {
    StreamingQueryText query = new StreamingQueryText(tokens);
    if (tokens.isAtEnd()) {
      throw tokens.createSyntaxError("expected a query");
    }
    while (!tokens.isAtEnd() && !tokens.isNext(";")) {
      query.parseNext();
    }
    query.end = tokens.peekToken(-1).end();
    tokens.expectEnd();
    return query;
  }

  /** Returns the normalized path or table name of each streaming source, in order. */
  public List<String> getSources() {
    return sources;
  }

  /** Returns the names in the sources' arguments that may be option keys. */
  public List<String> getOptionKeys() {
    return optionKeys;
  }

  /** Each file source gets a subdirectory of {@code schemaDirectory} as its schema location. */
  public String toSql(@Nullable String schemaDirectory) {
    StringBuilder sql = new StringBuilder();
    int copiedEnd = start;
    for (Replacement replacement :
        replacements.stream().sorted(Comparator.comparingInt(Replacement::start)).toList()) {
      sql.append(tokens.getSql(), copiedEnd, replacement.start());
      sql.append(replacement.text().apply(schemaDirectory));
      copiedEnd = replacement.end();
    }
    return sql.append(tokens.getSql(), copiedEnd, end).toString();
  }

  private void parseNext() {
    Token first = tokens.peekToken(0);
    boolean isRelation = Stream.of("FROM", "JOIN").anyMatch(tokens.peekToken(-1)::matches);
    if (tokens.isNextAnyOf("STREAM ( read_files (", "STREAM ( cloud_files (")) {
      tokens.expectKeywords("STREAM (");
      parseFileSource(first);
      Token closing = tokens.peekToken(0);
      tokens.expectKeywords(")");
      replaceTokens(closing, "");
    } else if (tokens.isNextAnyOf("STREAM read_files (", "STREAM cloud_files (")) {
      tokens.expectKeywords("STREAM");
      parseFileSource(first);
    } else if (tokens.isNextAnyOf(CLOUD_FILES_FUNCTION + " (", STREAM_FILES_FUNCTION + " (")) {
      parseFileSource(first);
    } else if (isRelation && tokens.consumeIf("STREAM")) {
      parseTableSource(first);
    } else {
      readToken();
    }
  }

  /** Collects keys anywhere in the query, because a static {@code read_files} has options too. */
  private Token readToken() {
    Token token = tokens.readToken();
    if (token.isIdentifier() && tokens.isNext("=>")) {
      optionKeys.add(token.getName());
    }
    return token;
  }

  private void parseFileSource(Token first) {
    boolean isCloudFiles = tokens.readToken().matches(CLOUD_FILES_FUNCTION);
    replaceTokens(first, isCloudFiles ? CLOUD_FILES_FUNCTION : STREAM_FILES_FUNCTION);
    tokens.expectKeywords("(");
    int sourceIndex = sources.size();
    sources.add(TokenStream.normalizeText(tokens.readText(() -> tokens.isNext(","))));
    int depth = 0;
    int nestedCommaCount = 0;
    while (!tokens.isAtEnd() && (depth > 0 || !tokens.isNext(")"))) {
      Token token = readToken();
      depth += token.matches("(") ? 1 : token.matches(")") ? -1 : 0;
      nestedCommaCount += depth == 1 && token.matches(",") ? 1 : 0;
      boolean isMapKey = isCloudFiles && depth > 0 && nestedCommaCount % 2 == 0;
      if (isMapKey && token.kind() == Kind.STRING) {
        optionKeys.add(tokens.decodeString(token));
      }
    }
    int closing = tokens.peekToken(0).start();
    tokens.expectKeywords(")");
    replacements.add(
        new Replacement(
            closing,
            closing,
            directory ->
                directory == null
                    ? ""
                    : ", %s => %s"
                        .formatted(
                            DEFAULT_SCHEMA_LOCATION,
                            SqlText.quoteString(directory + sourceIndex))));
  }

  private void parseTableSource(Token first) {
    boolean isParenthesized = tokens.consumeIf("(");
    TableName table = tokens.readTableName();
    if (isParenthesized) {
      tokens.expectKeywords(")");
    }
    sources.add(TokenStream.normalizeText(table.toSql()));
    if (!SparkVersion.CURRENT.isAtLeast(4, 1)) {
      replaceTokens(first, STREAM_TABLE_FUNCTION + "(" + SqlText.quoteString(table.toSql()) + ")");
    }
  }

  /** Replaces the tokens from {@code first} up to the cursor. */
  private void replaceTokens(Token first, String text) {
    replacements.add(new Replacement(first.start(), tokens.peekToken(-1).end(), directory -> text));
  }
}
