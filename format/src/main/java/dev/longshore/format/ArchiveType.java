package dev.longshore.format;

import java.util.List;
import java.util.Optional;

/** The kinds of archives whose entries are read as files. The file name decides, as in Spark. */
public enum ArchiveType {
  ZIP,
  TAR;

  /** Separates an archive's path from the path of one of its entries. */
  public static final String ENTRY_SEPARATOR = "!/";

  private static final List<String> TAR_SUFFIXES =
      List.of(
          ".tar",
          ".tar.gz",
          ".tgz",
          ".tar.bz2",
          ".tbz2",
          ".tar.xz",
          ".txz",
          ".tar.zst",
          ".tzst",
          ".tar.lz4");

  public static Optional<ArchiveType> findByName(String name) {
    for (String suffix : TAR_SUFFIXES) {
      if (hasSuffix(name, suffix)) {
        return Optional.of(TAR);
      }
    }
    return hasSuffix(name, ".zip") ? Optional.of(ZIP) : Optional.empty();
  }

  private static boolean hasSuffix(String name, String suffix) {
    return name.regionMatches(true, name.length() - suffix.length(), suffix, 0, suffix.length());
  }
}
