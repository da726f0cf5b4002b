package dev.longshore.spark.sql;

import dev.longshore.core.options.OptionCatalog;
import java.util.List;

/** Qualifies keys that lack the {@code cloudFiles.} prefix. Loads no Spark class. */
public final class OptionKeys {
  private static final String PREFIX = "cloudFiles.";

  /** Options of Spark's own readers, which Longshore forwards or ignores. */
  private static final List<String> SPARK_READER_OPTIONS =
      List.of(
          "avroSchema",
          "avroSchemaUrl",
          "enableStableIdentifiersForUnionType",
          "ignoreExtension",
          "inferSchema",
          "positionalFieldMatching",
          "recursiveFieldMaxDepth",
          "samplingRatio",
          "stableIdentifierPrefixForUnionType");

  private OptionKeys() {}

  /** Prefixes every key that is not a format or Hadoop option, so that validation finds typos. */
  public static String toQualifiedKey(String name) {
    boolean isQualified =
        name.startsWith("fs.")
            || name.regionMatches(true, 0, PREFIX, 0, PREFIX.length())
            || OptionCatalog.findOption(name).isPresent()
            || SPARK_READER_OPTIONS.stream().anyMatch(name::equalsIgnoreCase);
    return isQualified ? name : PREFIX + name;
  }
}
