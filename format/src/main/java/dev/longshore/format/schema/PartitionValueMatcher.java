package dev.longshore.format.schema;

import dev.longshore.core.store.Location;
import dev.longshore.format.ArchiveType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Detects values in a file that only repeat the file's partition path. Not thread-safe. */
public final class PartitionValueMatcher {
  /** Directories are often zero-padded where the data is not, as in {@code month=05}. */
  private static final Pattern ZERO_PADDING = Pattern.compile("^0+(?=\\d+$)");

  private final CaseSensitivity caseSensitivity;
  private final Map<String, Set<String>> pathValues = new HashMap<>();
  private @Nullable Location parsedFile;

  public PartitionValueMatcher(CaseSensitivity caseSensitivity) {
    this.caseSensitivity = caseSensitivity;
  }

  /** False if the path has different values for the key, so that the file's value is rescued. */
  public boolean matchesPathValue(Location file, String column, String text) {
    if (!file.equals(parsedFile)) {
      pathValues.clear();
      for (PartitionPaths.Segment segment :
          PartitionPaths.parseSegments(
              file.withKey(""), removeEntryName(file.key()), caseSensitivity)) {
        pathValues
            .computeIfAbsent(caseSensitivity.toKey(segment.key()), key -> new HashSet<>())
            .add(segment.value());
      }
      parsedFile = file;
    }
    Set<String> values = pathValues.getOrDefault(caseSensitivity.toKey(column), Set.of());
    if (values.size() != 1) {
      return false;
    }
    String value = values.iterator().next();
    return value.equals(text) || ZERO_PADDING.matcher(value).replaceFirst("").equals(text);
  }

  /** The directories inside an archive are not partitions. */
  private static String removeEntryName(String key) {
    int separatorIndex = key.indexOf(ArchiveType.ENTRY_SEPARATOR);
    return separatorIndex < 0 ? key : key.substring(0, separatorIndex);
  }
}
