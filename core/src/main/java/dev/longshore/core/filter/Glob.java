package dev.longshore.core.filter;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import java.util.ArrayList;
import java.util.List;

/** A pattern of {@code *}, {@code ?}, {@code [a-z]}, {@code [^a]} and nested braces. */
public final class Glob {
  private static final int MAX_LENGTH = 16_384;
  private static final int MAX_ALTERNATIVES = 4_096;
  private static final int MAX_BRACES = 100;

  private final List<WildcardPattern> alternatives;

  private Glob(List<WildcardPattern> alternatives) {
    this.alternatives = alternatives;
  }

  public static Glob parse(String glob) {
    try {
      if (glob.length() > MAX_LENGTH) {
        throw new IllegalArgumentException("it is longer than " + MAX_LENGTH + " characters");
      }
      List<String> expanded = new ArrayList<>();
      expandBraces(glob, 0, expanded);
      return new Glob(expanded.stream().distinct().map(WildcardPattern::parse).toList());
    } catch (IllegalArgumentException e) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_GLOB,
          "Invalid glob '%.200s': %s. Escape a literal character with a backslash."
              .formatted(glob, e.getMessage()));
    }
  }

  /** Returns a glob that matches exactly {@code text}. */
  public static String quoteLiteral(String text) {
    return text.replaceAll("[*?\\[\\]{}\\\\]", "\\\\$0");
  }

  /** Returns whether all of {@code text} matches. A star also matches slashes. */
  public boolean matches(String text) {
    for (WildcardPattern alternative : alternatives) {
      if (alternative.matches(text)) {
        return true;
      }
    }
    return false;
  }

  List<WildcardPattern> getAlternatives() {
    return alternatives;
  }

  /** Expands the first brace group into its alternatives, recursively. */
  private static void expandBraces(String glob, int braces, List<String> expanded) {
    if (braces > MAX_BRACES || expanded.size() >= MAX_ALTERNATIVES) {
      throw new IllegalArgumentException(
          "it has over %d braces or %d alternatives".formatted(MAX_BRACES, MAX_ALTERNATIVES));
    }
    List<Integer> positions = findFirstBraceGroup(glob);
    if (positions.isEmpty()) {
      expanded.add(glob);
    }
    for (int i = 1; i < positions.size(); i++) {
      String choice = glob.substring(positions.get(i - 1) + 1, positions.get(i));
      String suffix = glob.substring(positions.get(positions.size() - 1) + 1);
      expandBraces(glob.substring(0, positions.get(0)) + choice + suffix, braces + 1, expanded);
    }
  }

  /** Returns the indexes of the first opening brace, its top-level commas and its closing brace. */
  private static List<Integer> findFirstBraceGroup(String glob) {
    List<Integer> positions = new ArrayList<>();
    int depth = 0;
    for (int index = 0; index < glob.length(); index++) {
      char next = glob.charAt(index);
      if (next == '\\') {
        index++;
      } else if (next == '[') {
        index = Math.max(index, glob.indexOf(']', index + 2));
      } else if (next == '{' ? ++depth == 1 : next == ',' && depth == 1) {
        positions.add(index);
      } else if (next == '}' && depth > 0 && --depth == 0) {
        positions.add(index);
        return positions;
      }
    }
    if (depth > 0) {
      throw new IllegalArgumentException("a { is not closed");
    }
    return positions;
  }
}
