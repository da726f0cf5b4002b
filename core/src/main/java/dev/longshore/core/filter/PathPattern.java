package dev.longshore.core.filter;

import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A load path: a directory, a single file, or a glob under either of Auto Loader's two globbers.
 */
final class PathPattern {
  private enum Kind {
    FILE,
    DIRECTORY,
    LOOSE_GLOB,
    STRICT_GLOB
  }

  private final Kind kind;
  private final List<WildcardPattern> alternatives;
  private final List<List<WildcardPattern>> segments;
  private final List<String> prefixes = new ArrayList<>();
  private final String base;

  PathPattern(FileStore store, String key, boolean isStrict) throws IOException {
    String trimmed = key.endsWith("/") ? key.substring(0, key.length() - 1) : key;
    alternatives = Glob.parse(trimmed).getAlternatives();
    segments = alternatives.stream().map(WildcardPattern::splitSegments).toList();
    String first = alternatives.get(0).getLiteralPrefix();
    if (alternatives.size() > 1 || !alternatives.get(0).isLiteral()) {
      kind = isStrict ? Kind.STRICT_GLOB : Kind.LOOSE_GLOB;
      alternatives.stream()
          .map(WildcardPattern::getLiteralPrefix)
          .sorted(Keys.BYTE_ORDER)
          .forEach(this::addPrefix);
    } else {
      kind =
          trimmed.equals(key) && !key.isEmpty() && store.statFile(first).isPresent()
              ? Kind.FILE
              : Kind.DIRECTORY;
      addPrefix(kind == Kind.FILE ? first : Keys.toDirectoryKey(first));
    }
    String commonDirectory = prefixes.get(0).substring(0, prefixes.get(0).lastIndexOf('/') + 1);
    while (!prefixes.get(prefixes.size() - 1).startsWith(commonDirectory)) {
      commonDirectory = Keys.getParent(commonDirectory);
    }
    base = commonDirectory;
  }

  private void addPrefix(String prefix) {
    if (prefixes.isEmpty() || !prefix.startsWith(prefixes.get(prefixes.size() - 1))) {
      prefixes.add(prefix);
    }
  }

  /** Returns the deepest directory that contains every match. */
  String getBase() {
    return base;
  }

  /** Every match starts with exactly one of these prefixes. */
  List<String> getPrefixes() {
    return prefixes;
  }

  boolean isDirectory() {
    return kind == Kind.DIRECTORY;
  }

  boolean isSingleFile() {
    return kind == Kind.FILE;
  }

  /** Returns the segments without wildcards, which are selected even if they are hidden. */
  Set<String> getLiteralSegments() {
    int depth = (int) base.chars().filter(c -> c == '/').count();
    return segments.stream()
        .flatMap(path -> path.stream().skip(depth))
        .filter(WildcardPattern::isLiteral)
        .map(WildcardPattern::getLiteralPrefix)
        .collect(Collectors.toSet());
  }

  boolean matches(String key) {
    return switch (kind) {
      case FILE -> key.equals(prefixes.get(0));
      case DIRECTORY -> key.startsWith(base);
      case LOOSE_GLOB -> matchesAnyPrefix(key);
      case STRICT_GLOB -> {
        String[] names = key.split("/+", -1);
        yield segments.stream()
            .anyMatch(path -> path.size() <= names.length && matchesSegments(path, names));
      }
    };
  }

  boolean mayMatchUnder(String directory) {
    return switch (kind) {
      case FILE -> base.startsWith(directory);
      case DIRECTORY -> directory.startsWith(base) || base.startsWith(directory);
      case LOOSE_GLOB ->
          alternatives.stream().anyMatch(glob -> glob.mayMatchExtensionOf(directory));
      case STRICT_GLOB -> {
        String[] names = directory.isEmpty() ? new String[0] : directory.split("/+", 0);
        yield segments.stream().anyMatch(path -> matchesSegments(path, names));
      }
    };
  }

  private boolean matchesAnyPrefix(String key) {
    for (WildcardPattern alternative : alternatives) {
      if (alternative.matchesPrefixOf(key)) {
        return true;
      }
    }
    return false;
  }

  private static boolean matchesSegments(List<WildcardPattern> path, String[] names) {
    return IntStream.range(0, Math.min(path.size(), names.length))
        .allMatch(i -> path.get(i).matches(names[i]));
  }
}
