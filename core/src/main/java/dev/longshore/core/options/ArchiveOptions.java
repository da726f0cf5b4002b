package dev.longshore.core.options;

/** How the entries of zip and tar archives are selected and limited. */
public final class ArchiveOptions {
  public static final Option<String> PATH_FILTER =
      Option.ofString("archivePathFilter")
          .withDescription(
              "A glob that an entry's whole path within its archive must match, such as `*.csv`.");

  public static final Option<Boolean> WHOLE_FILE =
      Option.ofBoolean("wholeFile")
          .withDefault("true")
          .withDescription("`binaryFile`: `false` gives a row for each entry of an archive.");

  public static final Option<Integer> MAX_ENTRIES =
      Option.ofInteger("maxArchiveEntries", 1)
          .withDefault("100000")
          .withDescription(
              "The maximum number of entries in an archive, including those of nested archives.");

  public static final Option<Integer> MAX_EXPANSION_RATIO =
      Option.ofInteger("maxArchiveExpansionRatio", 1)
          .withDefault("500")
          .withDescription(
              "How many times its size an archive or `.xlsx` file may expand to. Any file may"
                  + " expand to 256 MB.");

  private ArchiveOptions() {}
}
