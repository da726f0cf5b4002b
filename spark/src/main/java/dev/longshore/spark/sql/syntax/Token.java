package dev.longshore.spark.sql.syntax;

/** The characters {@code [start, end)} of a statement. Quotes are part of {@code text}. */
record Token(Kind kind, String text, int start, int end) {
  enum Kind {
    WORD,
    QUOTED_IDENTIFIER,
    STRING,
    SYMBOL,
    END
  }

  /** Compares with a keyword or a symbol, in any case. */
  boolean matches(String keyword) {
    return text.equalsIgnoreCase(keyword);
  }

  boolean isIdentifier() {
    return kind == Kind.WORD || kind == Kind.QUOTED_IDENTIFIER;
  }

  /** Returns the identifier without its backticks. */
  String getName() {
    return kind == Kind.QUOTED_IDENTIFIER
        ? text.substring(1, text.length() - 1).replace("``", "`")
        : text;
  }
}
