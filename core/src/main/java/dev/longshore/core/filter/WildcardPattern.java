package dev.longshore.core.filter;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * A glob without braces. Matching backtracks only to the last star, so it takes polynomial time.
 */
final class WildcardPattern {
  /** Matches one code point, except for {@link #STAR}. */
  private record Token(IntPredicate matches, int literal) {}

  private static final int NO_LITERAL = -1;
  private static final Token STAR = new Token(c -> true, NO_LITERAL);

  private final List<Token> tokens;

  private WildcardPattern(List<Token> tokens) {
    this.tokens = tokens;
  }

  static WildcardPattern parse(String glob) {
    List<Token> tokens = new ArrayList<>();
    Deque<Integer> remaining = new ArrayDeque<>(glob.codePoints().boxed().toList());
    while (!remaining.isEmpty()) {
      int next = remaining.remove();
      tokens.add(
          switch (next) {
            case '*' -> STAR;
            case '?' -> new Token(c -> c != '/', NO_LITERAL);
            case '[' -> new Token(parseCharacterClass(remaining), NO_LITERAL);
            default -> createLiteralToken(readUnescaped(next, remaining));
          });
    }
    return new WildcardPattern(tokens);
  }

  private static Token createLiteralToken(int character) {
    return new Token(c -> c == character, character);
  }

  private static int readUnescaped(int next, Deque<Integer> remaining) {
    return next == '\\' && !remaining.isEmpty() ? remaining.remove() : next;
  }

  private static IntPredicate parseCharacterClass(Deque<Integer> remaining) {
    boolean negated = isNext(remaining, '^') || isNext(remaining, '!');
    if (negated) {
      remaining.remove();
    }
    BitSet members = new BitSet();
    do {
      int low = readClassMember(remaining);
      int high = low;
      if (isNext(remaining, '-')) {
        remaining.remove();
        members.set('-', isNext(remaining, ']') || members.get('-'));
        high = isNext(remaining, ']') ? low : readClassMember(remaining);
      }
      if (high < low) {
        throw new IllegalArgumentException("a range in [ ] has its bounds reversed");
      }
      members.set(low, high + 1);
    } while (!isNext(remaining, ']'));
    remaining.remove();
    return c -> c != '/' && members.get(c) != negated;
  }

  private static int readClassMember(Deque<Integer> remaining) {
    if (remaining.isEmpty()) {
      throw new IllegalArgumentException("a [ is not closed");
    }
    return readUnescaped(remaining.remove(), remaining);
  }

  private static boolean isNext(Deque<Integer> remaining, char expected) {
    return !remaining.isEmpty() && remaining.element() == expected;
  }

  /** Returns the text before the first wildcard. */
  String getLiteralPrefix() {
    StringBuilder prefix = new StringBuilder();
    tokens.stream()
        .takeWhile(token -> token.literal != NO_LITERAL)
        .forEach(token -> prefix.appendCodePoint(token.literal));
    return prefix.toString();
  }

  boolean isLiteral() {
    return tokens.stream().allMatch(token -> token.literal != NO_LITERAL);
  }

  /** Splits the pattern at slashes and omits empty segments. */
  List<WildcardPattern> splitSegments() {
    List<WildcardPattern> segments = new ArrayList<>();
    for (int start = 0, end = 0; end <= tokens.size(); end++) {
      if (end == tokens.size() || tokens.get(end).literal == '/') {
        if (end > start) {
          segments.add(new WildcardPattern(tokens.subList(start, end)));
        }
        start = end + 1;
      }
    }
    return segments;
  }

  boolean matches(String text) {
    return matches(text, false);
  }

  boolean matchesPrefixOf(String text) {
    return matches(text, true);
  }

  /** Returns whether some extension of {@code text} could have a matching prefix. */
  boolean mayMatchExtensionOf(String text) {
    int index = 0;
    for (int t = 0; t < tokens.size() && index < text.length() && !isStar(t); t++) {
      int next = text.codePointAt(index);
      if (!tokens.get(t).matches.test(next)) {
        return false;
      }
      index += Character.charCount(next);
    }
    return true;
  }

  private boolean matches(String text, boolean allowsSuffix) {
    int token = 0;
    int star = -1;
    int starEnd = 0;
    for (int index = 0; index < text.length(); ) {
      int next = text.codePointAt(index);
      if (token == tokens.size() && allowsSuffix) {
        return true;
      } else if (isStar(token)) {
        star = token++;
        starEnd = index;
      } else if (token < tokens.size() && tokens.get(token).matches.test(next)) {
        token++;
        index += Character.charCount(next);
      } else if (star >= 0) {
        token = star + 1;
        starEnd = text.offsetByCodePoints(starEnd, 1);
        index = starEnd;
      } else {
        return false;
      }
    }
    while (isStar(token)) {
      token++;
    }
    return token == tokens.size();
  }

  @SuppressWarnings("ReferenceEquality") // There is one star.
  private boolean isStar(int token) {
    return token < tokens.size() && tokens.get(token) == STAR;
  }
}
