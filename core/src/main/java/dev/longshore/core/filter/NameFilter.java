package dev.longshore.core.filter;

import dev.longshore.core.filter.TemporaryNames.Marker;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.ConditionalRemover;
import dev.longshore.core.store.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the load path, {@code pathGlobFilter}, and the hidden and temporary name rules. */
final class NameFilter {
  private final PathPattern pattern;
  private final Set<String> literalSegments;
  private final @Nullable Pattern hiddenNames;
  private final @Nullable Glob nameGlob;

  NameFilter(PathPattern pattern, Options options) {
    this.pattern = pattern;
    literalSegments = pattern.getLiteralSegments();
    hiddenNames = options.find(SourceOptions.IGNORED_PATH_SEGMENT_REGEX).orElse(null);
    nameGlob = options.find(SourceOptions.PATH_GLOB_FILTER).map(Glob::parse).orElse(null);
  }

  /** Every method takes a key that starts with the base directory. */
  boolean acceptsKey(String key) {
    return matchesGlobs(key) && !hasHiddenSegment(key) && findMarkers(key).isEmpty();
  }

  /** Returns whether a segment is hidden or is the name of an editor or desktop artifact. */
  boolean isHidden(String key) {
    return hasHiddenSegment(key)
        || findMarkers(key).stream().anyMatch(marker -> !marker.isUpload());
  }

  boolean hasUploadSegment(String key) {
    return findMarkers(key).stream().anyMatch(Marker::isUpload);
  }

  /** Returns whether {@code key} is a skipped upload whose present or final name is selected. */
  boolean isUnfinishedUpload(String key) {
    List<Marker> markers = findMarkers(key);
    return !markers.isEmpty()
        && !isHidden(key)
        && (matchesGlobs(key) || matchesGlobs(markers.get(markers.size() - 1).stripExtension(key)));
  }

  private boolean matchesGlobs(String key) {
    return pattern.matches(key) && (nameGlob == null || nameGlob.matches(Keys.getName(key)));
  }

  /** See {@link FileFilter#namesHiddenSegment}. */
  boolean namesHiddenSegment(String ancestor) {
    return Stream.concat(
            Stream.of(pattern.getBase().substring(ancestor.length()).split("/", 0)),
            literalSegments.stream())
        .filter(name -> !name.isEmpty())
        .anyMatch(name ->
            isHiddenSegment(hiddenNames, name + "/", 0, name.length())
                || TemporaryNames.findMarker(name + "/", 0, name.length())
                    .filter(marker -> !marker.isUpload())
                    .isPresent());
  }

  boolean hasHiddenSegment(String key) {
    for (int start = pattern.getBase().length(); start < key.length(); ) {
      int end = findSegmentEnd(key, start);
      if (isHiddenSegment(hiddenNames, key, start, end)
          && !literalSegments.contains(key.substring(start, end))) {
        return true;
      }
      start = end + 1;
    }
    return false;
  }

  static boolean isHiddenSegment(@Nullable Pattern hiddenNames, String key, int start, int end) {
    if (hiddenNames != null) {
      return key.startsWith(ConditionalRemover.INTERNAL_NAME_PREFIX, start)
          || hiddenNames.matcher(key).region(start, end).find();
    }
    char first = key.charAt(start);
    return first == '.'
        || (first == '_' && (end == key.length() || key.lastIndexOf('=', end) < start));
  }

  /** Returns the markers of temporary names in {@code key} that the user has not asked for. */
  private List<Marker> findMarkers(String key) {
    List<Marker> markers = new ArrayList<>(0);
    for (int start = pattern.getBase().length(); start < key.length(); ) {
      int end = findSegmentEnd(key, start);
      Optional<Marker> marker = TemporaryNames.findMarker(key, start, end);
      if (marker.isPresent()
          && !literalSegments.contains(key.substring(start, end))
          && !isRequested(key, marker.get())) {
        markers.add(marker.get());
      }
      start = end + 1;
    }
    return markers;
  }

  /** A glob requests a temporary name if it matches only with the marker: {@code *.tmp} does. */
  private boolean isRequested(String key, Marker marker) {
    String maskedKey = marker.maskKey(key);
    if (pattern.matches(key) && !pattern.matches(maskedKey)) {
      return true;
    }
    String name = Keys.getName(key);
    String maskedName = Keys.getName(maskedKey);
    return nameGlob != null
        && nameGlob.getAlternatives().stream()
            .anyMatch(glob -> glob.matches(name) && !glob.matches(maskedName));
  }

  static int findSegmentEnd(String key, int start) {
    int slash = key.indexOf('/', start);
    return slash < 0 ? key.length() : slash;
  }
}
