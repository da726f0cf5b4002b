package dev.longshore.core.options;

import dev.longshore.core.ErrorCode;
import java.time.ZoneId;
import java.util.Locale;
import java.util.regex.Pattern;

/** Options for file selection, listing and batch size. */
public final class SourceOptions {
  /** The listing strategy of each poll. */
  public enum IncrementalListing {
    AUTO,
    TRUE,
    FALSE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The order in which the files of one listing are assigned to batches. */
  public enum BacklogOrder {
    PATH("path"),
    OLDEST_FIRST("oldestFirst"),
    NEWEST_FIRST("newestFirst");

    private final String optionValue;

    BacklogOrder(String optionValue) {
      this.optionValue = optionValue;
    }

    @Override
    public String toString() {
      return optionValue;
    }
  }

  public static final Option<String> FORMAT =
      Option.ofString("cloudFiles.format")
          .withDescription(
              "Required: `json`, `csv`, `xml`, `parquet`, `avro`, `orc`, `text`, `excel`,"
                  + " `binaryFile` or `file`.");

  public static final Option<Boolean> INCLUDE_EXISTING_FILES =
      Option.ofBoolean("cloudFiles.includeExistingFiles")
          .withDefault("true")
          .withDescription(
              "Whether files that exist at the first start are read. If not, they are never"
                  + " read or cleaned. Only the first start reads this option.");

  public static final Option<Boolean> ALLOW_OVERWRITES =
      Option.ofBoolean("cloudFiles.allowOverwrites")
          .withDefault("false")
          .withDescription(
              "Whether a changed file is read again in full. If unset, a file whose content"
                  + " differs from what was read stops the stream; an explicit `false` ignores the"
                  + " change.");

  public static final Option<Integer> MAX_FILES_PER_TRIGGER =
      Option.ofInteger("cloudFiles.maxFilesPerTrigger", 1)
          .withErrorCode(ErrorCode.CF_MAX_MUST_BE_POSITIVE)
          .withDescription(
              "The maximum number of files in a batch. With neither limit, a batch is sized"
                  + " to the cluster.");

  public static final Option<Long> MAX_BYTES_PER_TRIGGER =
      Option.ofByteSize("cloudFiles.maxBytesPerTrigger")
          .withErrorCode(ErrorCode.CF_MAX_MUST_BE_POSITIVE)
          .withDescription("A batch ends with the file that reaches this many bytes.");

  public static final Option<BacklogOrder> BACKLOG_ORDER =
      Option.ofEnum("cloudFiles.backlogOrder", BacklogOrder.class)
          .withDescription(
              "The [order](source.md#order-of-a-backlog) in which the files of one listing go into"
                  + " batches. If unset, batches start while the listing runs, in no guaranteed order.");
  public static final Option<Interval> MAX_FILE_AGE =
      Option.ofInterval("cloudFiles.maxFileAge")
          .withDescription(
              "Files with an older modification time are not read, and older committed"
                  + " entries expire from the ledger. At least 14 days. Raising it later causes no"
                  + " duplicates.");

  public static final Option<Boolean> UNSAFE_MAX_FILE_AGE =
      Option.ofBoolean("cloudFiles.maxFileAge.unsafe")
          .withDefault("false")
          .withDescription(
              "Allows an age under 14 days, as does `spark.databricks.cloudFiles.maxFileAge.unsafe`.");

  public static final Option<Interval> SETTLE_TIME =
      Option.ofInterval("cloudFiles.settleTime")
          .withDefault("1 second")
          .withDescription(
              "How long a file must be unchanged before it is read, on stores that expose"
                  + " partial files.");

  public static final Option<IncrementalListing> USE_INCREMENTAL_LISTING =
      Option.ofEnum("cloudFiles.useIncrementalListing", IncrementalListing.class)
          .withDefault("auto")
          .withDescription("The listing strategy of each poll: see [discovery](discovery.md).");

  public static final Option<Interval> BACKFILL_INTERVAL =
      Option.ofInterval("cloudFiles.backfillInterval")
          .withDescription(
              "The whole source is listed within this time. The default is 1 hour, or 1 day with"
                  + " notifications or `useIncrementalListing=true`.");

  public static final Option<Boolean> LIST_ON_START =
      Option.ofBoolean("cloudFiles.listOnStart")
          .withDefault("false")
          .withDescription("Lists the whole source at each start, in every discovery mode.");

  public static final Option<Boolean> USE_STRICT_GLOBBER =
      Option.ofBoolean("cloudFiles.useStrictGlobber")
          .withDefault("false")
          .withDescription(
              "Whether a glob in the load path matches whole segments, as in Spark. Otherwise `*`"
                  + " crosses `/` and any path that starts with a match is read.");

  public static final Option<String> PATH_GLOB_FILTER =
      Option.ofString("pathGlobFilter")
          .withAlias("fileNamePattern")
          .withDescription(
              "A glob that a file's name must match. It also selects the temporary names that"
                  + " it spells out, as `*.part` does.");

  public static final Option<Pattern> IGNORED_PATH_SEGMENT_REGEX =
      Option.of("ignoredPathSegmentRegex", "a regular expression", Pattern::compile)
          .withDescription(
              "Files and directories whose names contain a match are skipped. The default"
                  + " skips names that start with `.` or `_`, except `_key=value` directories."
                  + " Temporary names are skipped either way.");

  public static final Option<String> EXCLUDED_DIRECTORY =
      Option.ofPath("cloudFiles.excludedFolder")
          .withDescription(
              "A directory inside the source that is never read or cleaned, such as the"
                  + " query's own output. The checkpoint, schema location and `badRecordsPath` are"
                  + " excluded automatically.");

  public static final Option<TimestampOption> MODIFIED_AFTER =
      Option.of("modifiedAfter", TimestampOption.TYPE, TimestampOption::parse)
          .withDescription("Only files modified after this time are read.");

  public static final Option<TimestampOption> MODIFIED_BEFORE =
      Option.of("modifiedBefore", TimestampOption.TYPE, TimestampOption::parse)
          .withDescription("Only files modified before this time are read.");

  public static final Option<ZoneId> TIME_ZONE =
      Option.of("timeZone", "a time zone", zone -> ZoneId.of(zone, ZoneId.SHORT_IDS))
          .withDescription(
              "The zone of timestamps that specify none. The default is the session's.");

  public static final Option<Boolean> RECURSIVE_FILE_LOOKUP =
      Option.ofBoolean("recursiveFileLookup")
          .withDescription("Has no effect, as in Auto Loader: subdirectories are always read.");

  public static final Option<Boolean> IGNORE_MISSING_FILES =
      Option.ofBoolean("ignoreMissingFiles")
          .withDefault("false")
          .withDescription("Records a missing file as `SKIPPED_MISSING` instead of stopping.");

  public static final Option<Boolean> IGNORE_CORRUPT_FILES =
      Option.ofBoolean("ignoreCorruptFiles")
          .withDefault("false")
          .withDescription(
              "Keeps the rows read so far from a corrupt file and records it as"
                  + " `SKIPPED_CORRUPTED` instead of stopping. An I/O error is never corruption.");

  public static final Option<Boolean> VALIDATE_OPTIONS =
      Option.ofBoolean("cloudFiles.validateOptions")
          .withDefault("true")
          .withDescription("Whether an unknown `cloudFiles.` key is an error.");

  private SourceOptions() {}
}
