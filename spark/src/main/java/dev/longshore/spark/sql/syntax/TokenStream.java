package dev.longshore.spark.sql.syntax;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.spark.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cursor over a statement. Its errors quote no text, because that may hold a secret. */
public final class TokenStream {
  private static final Set<String> GENERIC_TYPES = Set.of("ARRAY", "MAP", "STRUCT");

  private final String sql;
  private final UnaryOperator<String> literalDecoder;
  private final Tokenizer tokenizer;
  private final List<Token> tokens = new ArrayList<>();
  private int position;

  /** {@code literalDecoder} returns the value of a string literal, given with its quotes. */
  public TokenStream(String sql, UnaryOperator<String> literalDecoder) {
    this.sql = sql;
    this.literalDecoder = literalDecoder;
    this.tokenizer = new Tokenizer(sql);
  }

  String getSql() {
    return sql;
  }

  /** Returns a token relative to the cursor. Reads no further, so other statements cost little. */
  Token peekToken(int offset) {
    int index = Math.max(0, position + offset);
    while (tokens.size() <= index) {
      tokens.add(tokenizer.readToken());
    }
    return tokens.get(index);
  }

  Token readToken() {
    Token token = peekToken(0);
    position++;
    return token;
  }

  boolean isAtEnd() {
    return peekToken(0).kind() == Kind.END;
  }

  /** Whether these keywords or symbols, separated by spaces, come next. */
  public boolean isNext(String keywords) {
    int offset = 0;
    for (String keyword : keywords.split(" ", -1)) {
      if (!peekToken(offset++).matches(keyword)) {
        return false;
      }
    }
    return true;
  }

  boolean isNextAnyOf(String... alternatives) {
    return Stream.of(alternatives).anyMatch(this::isNext);
  }

  /** Consumes {@code keywords} if they come next. */
  boolean consumeIf(String keywords) {
    boolean isPresent = isNext(keywords);
    if (isPresent) {
      position += keywords.split(" ", -1).length;
    }
    return isPresent;
  }

  void expectKeywords(String keywords) {
    if (!consumeIf(keywords)) {
      throw createSyntaxError("expected " + keywords);
    }
  }

  void expectEnd() {
    while (isNext(";")) {
      position++;
    }
    if (!isAtEnd()) {
      throw createSyntaxError("expected the end of the statement");
    }
  }

  String readIdentifier() {
    if (!peekToken(0).isIdentifier()) {
      throw createSyntaxError("expected a name");
    }
    return readToken().getName();
  }

  TableName readTableName() {
    if (isNext("IDENTIFIER (")) {
      position += 2;
      TokenStream name = new TokenStream(readString(), literalDecoder);
      expectKeywords(")");
      TableName table = name.readTableName();
      name.expectEnd();
      return table;
    }
    List<String> parts = new ArrayList<>();
    do {
      parts.add(readIdentifier());
    } while (consumeIf("."));
    return new TableName(parts);
  }

  /** Adjacent literals are concatenated, as in Spark. */
  String readString() {
    if (peekToken(0).kind() != Kind.STRING) {
      throw createSyntaxError("expected a string in quotes");
    }
    StringBuilder value = new StringBuilder();
    while (peekToken(0).kind() == Kind.STRING) {
      value.append(decodeString(readToken()));
    }
    return value.toString();
  }

  String decodeString(Token literal) {
    return literalDecoder.apply(literal.text());
  }

  /** Reads {@code (item, ...)}. */
  <T> List<T> readList(Supplier<T> itemReader) {
    expectKeywords("(");
    List<T> items = new ArrayList<>();
    do {
      items.add(itemReader.get());
    } while (consumeIf(","));
    expectKeywords(")");
    return items;
  }

  /** Reads {@code (key = value, ...)}. A key is a string or a dotted name, in any case. */
  Map<String, String> readOptions() {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (!consumeIf("( )")) {
      readList(this::readOption)
          .forEach(option -> {
            if (options.put(option.getKey(), option.getValue()) != null) {
              throw createSyntaxError("the preceding list has " + option.getKey() + " twice");
            }
          });
    }
    return options;
  }

  private Map.Entry<String, String> readOption() {
    String key =
        peekToken(0).kind() == Kind.STRING
            ? decodeString(readToken())
            : String.join(".", readTableName().parts());
    consumeIf("=");
    if (peekToken(0).kind() == Kind.STRING) {
      return Map.entry(key, readString());
    }
    String value = readText(() -> isNext(","));
    if (!value.matches("(?i)true|false|-?\\d+(\\.\\d+)?")) {
      throw createSyntaxError("the value of " + key + " must be a string, a number or a Boolean");
    }
    return Map.entry(key, value);
  }

  /**
   * Returns the original text up to the first token outside brackets at which {@code isAtStop}
   * holds, or up to a closing parenthesis, a semicolon or the end. The text is not empty.
   */
  String readText(BooleanSupplier isAtStop) {
    Token first = peekToken(0);
    int depth = 0;
    int typeDepth = 0;
    while (!isAtEnd()
        && !isNext(";")
        && (depth > 0 || typeDepth > 0 || !(isNext(")") || isAtStop.getAsBoolean()))) {
      if (depth == 0 && isNext("<") && GENERIC_TYPES.stream().anyMatch(peekToken(-1)::matches)) {
        typeDepth++;
      } else if (depth == 0 && typeDepth > 0 && isNext(">")) {
        typeDepth--;
      }
      Token token = readToken();
      depth += token.matches("(") ? 1 : token.matches(")") ? -1 : 0;
    }
    if (peekToken(0).start() == first.start()) {
      throw createSyntaxError("expected an expression or a definition");
    }
    return sql.substring(first.start(), peekToken(-1).end());
  }

  /** Reads {@code (text)} and returns the text. */
  String readParenthesizedText() {
    expectKeywords("(");
    String text = readText(() -> false);
    expectKeywords(")");
    return text;
  }

  /** Returns {@code text} in a form that is independent of spaces, comments and keyword case. */
  public static String normalizeText(String text) {
    Tokenizer source = new Tokenizer(text);
    return Stream.generate(source::readToken)
        .takeWhile(token -> token.kind() != Kind.END)
        .map(
            token -> token.isIdentifier() ? token.getName().toLowerCase(Locale.ROOT) : token.text())
        .collect(Collectors.joining(" "));
  }

  CloudFilesException createSyntaxError(String problem) {
    String before = sql.substring(0, peekToken(0).start());
    long line = before.chars().filter(character -> character == '\n').count() + 1;
    int column = before.length() - before.lastIndexOf('\n');
    return new CloudFilesException(
        ErrorCode.CF_SQL_SYNTAX_ERROR,
        "Cannot parse the statement at line %d, column %d: %s. docs/sql.md has the syntax."
            .formatted(line, column, problem));
  }

  static CloudFilesException createUnsupportedError(String clause, String remedy) {
    return new CloudFilesException(
        ErrorCode.CF_SQL_CLAUSE_NOT_SUPPORTED,
        "%s needs the Databricks platform. Remove it, and %s.".formatted(clause, remedy));
  }
}
