package dev.longshore.spark.sql.syntax;

import dev.longshore.spark.sql.syntax.Token.Kind;

/**
 * Splits SQL text by Spark's rules for comments and quotes. Spark's own lexer cannot be used,
 * because its ANTLR runtime is relocated in some releases.
 */
final class Tokenizer {
  private final String sql;
  private int index;

  Tokenizer(String sql) {
    this.sql = sql;
  }

  /** Never fails: a quote that is not closed is a symbol. */
  Token readToken() {
    skipSpacesAndComments();
    int start = index;
    if (start == sql.length()) {
      return new Token(Kind.END, "", start, start);
    }
    boolean isRaw = sql.regionMatches(true, start, "r", 0, 1) && isQuoteAt(start + 1);
    Kind kind;
    if (isRaw || isQuoteAt(start)) {
      kind = Kind.STRING;
      index = findQuoteEnd(isRaw ? start + 1 : start, !isRaw);
    } else if (sql.charAt(start) == '`') {
      kind = Kind.QUOTED_IDENTIFIER;
      index = findQuoteEnd(start, false);
    } else {
      kind = Kind.WORD;
      while (index < sql.length()
          && (Character.isLetterOrDigit(sql.charAt(index)) || sql.charAt(index) == '_')) {
        index++;
      }
    }
    if (index <= start) {
      kind = Kind.SYMBOL;
      index = start + (sql.startsWith("=>", start) ? 2 : 1);
    }
    return new Token(kind, sql.substring(start, index), start, index);
  }

  private boolean isQuoteAt(int position) {
    return sql.startsWith("'", position) || sql.startsWith("\"", position);
  }

  /** Returns the index after the closing quote, or -1. A doubled quote does not close. */
  private int findQuoteEnd(int opening, boolean hasBackslashEscapes) {
    String quote = sql.substring(opening, opening + 1);
    int position = opening + 1;
    while (position < sql.length()) {
      if ((hasBackslashEscapes && sql.charAt(position) == '\\')
          || (sql.startsWith(quote, position) && sql.startsWith(quote, position + 1))) {
        position += 2;
      } else if (sql.startsWith(quote, position)) {
        return position + 1;
      } else {
        position++;
      }
    }
    return -1;
  }

  private void skipSpacesAndComments() {
    int commentDepth = 0;
    while (index < sql.length()) {
      char next = sql.charAt(index);
      if (sql.startsWith("/*", index)) {
        commentDepth++;
        index += 2;
      } else if (commentDepth > 0 && sql.startsWith("*/", index)) {
        commentDepth--;
        index += 2;
      } else if (commentDepth > 0 || Character.isWhitespace(next) || Character.isSpaceChar(next)) {
        index++;
      } else if (sql.startsWith("--", index)) {
        while (index < sql.length() && sql.charAt(index) != '\n' && sql.charAt(index) != '\r') {
          index++;
        }
      } else {
        return;
      }
    }
  }
}
