package dev.longshore.cli.jobs;

import dev.longshore.cli.console.CommandException;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.filter.Glob;
import dev.longshore.core.store.DirectoryListing;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A load path with placeholders, such as {@code /landing/{vendor}/{feed}_*.csv}. It finds their
 * values by listing only the directories above the last placeholder.
 */
final class SourceTemplate {
  private static final Pattern GLOB_CHARACTER = Pattern.compile("[*?\\[{\\\\]");

  /**
   * One path segment. A value starts after {@code prefix} and ends at the first {@code delimiter},
   * so a name has at most one value and no file reaches two tables.
   *
   * @param suffix the glob for the rest of the name, including the delimiter
   */
  private record Segment(
      @Nullable String placeholder, String prefix, String delimiter, Glob suffix) {
    /** Returns the value, which is empty for a segment without a placeholder. */
    Optional<String> matchName(String name) {
      if (placeholder == null) {
        return suffix.matches(name) ? Optional.of("") : Optional.empty();
      }
      int end = delimiter.isEmpty() ? name.length() : name.indexOf(delimiter, prefix.length());
      return name.startsWith(prefix) && end > prefix.length() && suffix.matches(name.substring(end))
          ? Optional.of(name.substring(prefix.length(), end))
          : Optional.empty();
    }
  }

  private final List<Segment> segments = new ArrayList<>();
  private final Location base;
  private final boolean endsWithFiles;

  SourceTemplate(Location source, Set<String> placeholders) {
    for (MatchResult match : JobSpec.PLACEHOLDER.matcher(source.key()).results().toList()) {
      if (!placeholders.contains(match.group(1))) {
        throw new CommandException(
            "source has the placeholder %s, but table does not. Add it to table, or replace it with *."
                .formatted(match.group()));
      }
    }
    Set<String> unusedPlaceholders = new TreeSet<>(placeholders);
    List<String> texts = List.of(source.key().split("/", -1));
    StringBuilder baseKey = new StringBuilder();
    int index = 0;
    for (; index < texts.size() && !unusedPlaceholders.isEmpty(); index++) {
      String text = texts.get(index);
      if (segments.isEmpty() && !GLOB_CHARACTER.matcher(text).find()) {
        baseKey.append(text).append('/');
      } else {
        segments.add(parseSegment(text, unusedPlaceholders));
      }
    }
    if (!unusedPlaceholders.isEmpty()) {
      throw new CommandException(
          "table has the placeholder {%s}, but the directories and file name of source do not."
              .formatted(unusedPlaceholders.iterator().next()));
    }
    base = source.withKey(baseKey.toString());
    endsWithFiles = index == texts.size() && !segments.get(segments.size() - 1).delimiter.isEmpty();
  }

  private static Segment parseSegment(String text, Set<String> unusedPlaceholders) {
    List<MatchResult> matches = JobSpec.PLACEHOLDER.matcher(text).results().toList();
    if (matches.isEmpty()) {
      return new Segment(null, "", "", Glob.parse(text));
    }
    MatchResult match = matches.get(0);
    String prefix = text.substring(0, match.start());
    String suffix = text.substring(match.end());
    String delimiter = GLOB_CHARACTER.split(suffix, 2)[0];
    if (matches.size() > 1
        || GLOB_CHARACTER.matcher(prefix).find()
        || (delimiter.isEmpty() && !suffix.isEmpty())
        || !unusedPlaceholders.remove(match.group(1))) {
      throw new CommandException(
          "'%s' in source is ambiguous. Use each placeholder once and in a segment of its own, with no wildcard before it or directly after it, as in {feed}_*.csv."
              .formatted(text));
    }
    return new Segment(match.group(1), prefix, delimiter, Glob.parse(suffix));
  }

  /** Returns the deepest directory that has no placeholder or wildcard. */
  Location getBase() {
    return base;
  }

  /**
   * Returns each combination of values in the source, by placeholder in path order.
   *
   * @param baseFilter the filter of {@link #getBase}; a hidden or temporary name is not a value
   */
  Set<Map<String, String>> listValues(FileFilter baseFilter) throws IOException {
    Set<Map<String, String>> combinations = new LinkedHashSet<>();
    collectValues(baseFilter, base.key(), 0, Map.of(), combinations);
    return combinations;
  }

  private void collectValues(
      FileFilter baseFilter,
      String directory,
      int depth,
      Map<String, String> values,
      Set<Map<String, String>> combinations)
      throws IOException {
    if (depth == segments.size()) {
      combinations.add(values);
      return;
    }
    Segment segment = segments.get(depth);
    DirectoryListing children = baseFilter.getStore().listChildren(directory);
    Set<String> keys = new TreeSet<>(children.directories());
    if (endsWithFiles && depth == segments.size() - 1) {
      children.files().forEach(file -> keys.add(file.key()));
    }
    for (String key : keys) {
      String name = Keys.getName(key).replace("/", "");
      Optional<String> value = segment.matchName(name);
      if (value.isPresent() && !(segment.placeholder != null && baseFilter.isHidden(key))) {
        Map<String, String> extendedValues = new LinkedHashMap<>(values);
        if (segment.placeholder != null) {
          extendedValues.put(segment.placeholder, value.get());
        }
        collectValues(baseFilter, key, depth + 1, extendedValues, combinations);
      }
    }
  }
}
