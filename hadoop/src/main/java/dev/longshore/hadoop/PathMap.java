package dev.longshore.hadoop;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.Keys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/**
 * Maps Databricks' {@code /Volumes}, {@code /mnt} and {@code dbfs:/} paths to real locations. Each
 * setting {@code longshore.pathMap.PREFIX} specifies the target directory of that prefix.
 */
final class PathMap {
  private static final String SETTING = "longshore.pathMap.";
  private static final Pattern DBFS = Pattern.compile("(?i)dbfs(:/*|$)");
  private static final String DBFS_ROOT = "dbfs:/";

  /** Targets by prefix, which ends with a slash. */
  private final Map<String, String> targets = new HashMap<>();

  private final boolean hasRealDbfs;

  PathMap(Configuration hadoop) {
    // spark-submit forwards only settings that start with "spark.".
    for (String setting : List.of("spark." + SETTING, SETTING)) {
      hadoop.getPropsWithPrefix(setting).forEach(this::addMapping);
    }
    hasRealDbfs = hadoop.get("fs.dbfs.impl") != null;
  }

  private void addMapping(String prefix, String target) {
    Matcher dbfs = DBFS.matcher(prefix);
    if ((!dbfs.lookingAt() && !prefix.startsWith("/")) || target.isBlank()) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_PATH_MAP,
          "Cannot use the setting %s%s. Its name must end with a path that starts with / or dbfs:/,"
                  .formatted(SETTING, prefix)
              + " and its value must be the directory that replaces that prefix.");
    }
    String normalized = prefix.startsWith("/") ? prefix : DBFS_ROOT + prefix.substring(dbfs.end());
    targets.put(Keys.toDirectoryKey(normalized), Keys.toDirectoryKey(target.strip()));
  }

  /** Rewrites {@code path} by its longest mapped prefix, if it has one. */
  Optional<String> findMappedPath(String path) {
    if (!isDbfs(path)) {
      return path.startsWith("/") ? lookUpPrefix(path, List.of("")) : Optional.empty();
    }
    // On Databricks, dbfs:/Volumes/a and /Volumes/a are the same location.
    return lookUpPrefix(DBFS.matcher(path).replaceFirst("/"), List.of("dbfs:", ""));
  }

  private static boolean isDbfs(String path) {
    return path.regionMatches(true, 0, "dbfs:", 0, "dbfs:".length());
  }

  /** Returns the mapped path, or {@code path} itself if it is not mapped. */
  String resolvePath(String path) {
    Optional<String> mapped = findMappedPath(path);
    if (mapped.isEmpty() && isDbfs(path) && !hasRealDbfs) {
      throw new CloudFilesException(
          ErrorCode.CF_UNMAPPED_PATH,
          "Cannot find %s: dbfs:/ exists only on Databricks. Set spark.%sdbfs to the directory that"
                  .formatted(path, SETTING)
              + " replaces it, such as s3://bucket/dbfs.");
    }
    return mapped.orElse(path);
  }

  private Optional<String> lookUpPrefix(String path, List<String> schemes) {
    String directory = Keys.toDirectoryKey(path);
    for (int end = directory.length(); end > 0; end = directory.lastIndexOf('/', end - 2) + 1) {
      for (String scheme : schemes) {
        String target = targets.get(scheme + directory.substring(0, end));
        if (target != null) {
          return Optional.of(target + path.substring(Math.min(end, path.length())));
        }
      }
    }
    return Optional.empty();
  }
}
