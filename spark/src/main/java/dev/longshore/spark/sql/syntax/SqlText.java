package dev.longshore.spark.sql.syntax;

/** Quotes names and values in SQL text. */
public final class SqlText {
  private SqlText() {}

  public static String quoteName(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /**
   * Spark's parser removes the backticks from a JSON path, which splits a name with a dot. Returns
   * {@code path} as the end of {@code sourceText} spells it, or unchanged if that is another path.
   */
  public static String restoreBackticks(String path, String sourceText) {
    StringBuilder quoted = new StringBuilder();
    StringBuilder unquoted = new StringBuilder();
    Tokenizer tokenizer = new Tokenizer(sourceText);
    for (Token token = tokenizer.readToken();
        token.kind() != Token.Kind.END;
        token = tokenizer.readToken()) {
      quoted.append(token.text());
      unquoted.append(token.getName());
      if (token.matches(":")) {
        quoted.setLength(0);
        unquoted.setLength(0);
      }
    }
    String root = path.startsWith("$.") ? "$." : "$";
    return path.equals(root + unquoted) ? root + quoted : path;
  }

  /** The brace is escaped so that Spark does not substitute a variable inside the literal. */
  public static String quoteString(String value) {
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\{") + "'";
  }
}
