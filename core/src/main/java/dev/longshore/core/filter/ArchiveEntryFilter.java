package dev.longshore.core.filter;

import dev.longshore.core.options.ArchiveOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Applies {@code archivePathFilter} and the hidden name rules to the entries of an archive. */
public final class ArchiveEntryFilter {
  /** The directory in which macOS stores the resource forks of the other entries. */
  private static final String MACOS_METADATA = "__MACOSX";

  private final @Nullable Glob pathGlob;
  private final @Nullable Pattern hiddenNames;

  public ArchiveEntryFilter(Options options) {
    pathGlob = options.find(ArchiveOptions.PATH_FILTER).map(Glob::parse).orElse(null);
    hiddenNames = options.find(SourceOptions.IGNORED_PATH_SEGMENT_REGEX).orElse(null);
  }

  public boolean matchesGlob(String path) {
    return pathGlob == null || pathGlob.matches(path);
  }

  /** Whether a segment is hidden or is the name of an editor or desktop artifact. */
  public boolean isHidden(String path) {
    for (int start = 0; start < path.length(); ) {
      int end = NameFilter.findSegmentEnd(path, start);
      if (isHiddenSegment(path, start, end)) {
        return true;
      }
      start = end + 1;
    }
    return false;
  }

  private boolean isHiddenSegment(String path, int start, int end) {
    String segment = path.substring(start, end);
    if (segment.isEmpty() || segment.equals(".") || segment.equals("..")) {
      return false;
    }
    return segment.equals(MACOS_METADATA)
        || NameFilter.isHiddenSegment(hiddenNames, path, start, end)
        || TemporaryNames.findMarker(path, start, end)
            .filter(marker -> !marker.isUpload())
            .isPresent();
  }
}
