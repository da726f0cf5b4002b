package dev.longshore.core.options;

import dev.longshore.core.ErrorCode;
import java.util.List;
import java.util.stream.Stream;

/** Options for moving or deleting committed files. */
public final class CleanOptions {
  /** The action that clean-up applies to a committed file. */
  public enum CleanMode {
    OFF,
    MOVE,
    DELETE
  }

  public static final Option<CleanMode> CLEAN_SOURCE =
      Option.ofEnum("cloudFiles.cleanSource", CleanMode.class)
          .withDefault("OFF")
          .withErrorCode(ErrorCode.CF_INVALID_CLEAN_SOURCE_MODE)
          .withDescription("The action applied to ingested files: see [clean-up](clean-up.md).");

  public static final Option<Interval> RETENTION_DURATION =
      Option.ofInterval("cloudFiles.cleanSource.retentionDuration")
          .withDefault("30 days")
          .withDescription(
              "The delay between a file's commit and its removal. `DELETE` needs more than 7 days.");

  public static final Option<String> MOVE_DESTINATION =
      Option.ofPath("cloudFiles.cleanSource.moveDestination")
          .withDescription(
              "The target directory of `MOVE`: outside the source, in the same bucket. Files in it are never read.");

  public static final Option<Boolean> WAIT_FOR_COMPLETION =
      Option.ofBoolean("cloudFiles.cleanSource.waitForCompletion")
          .withDefault("false")
          .withDescription(
              "Whether an `AvailableNow` or `Once` query waits for clean-up before it terminates.");

  public static final Option<String> OTHER_CHECKPOINTS =
      Option.ofString("cloudFiles.cleanSource.otherCheckpoints")
          .withDescription(
              "Checkpoints of other streams on this source, separated by commas. A file is cleaned"
                  + " only once all of them have committed it.");

  private CleanOptions() {}

  public static List<String> getOtherCheckpoints(Options options) {
    return options.find(OTHER_CHECKPOINTS).stream()
        .flatMap(paths -> Stream.of(paths.split(",", 0)))
        .map(String::strip)
        .filter(path -> !path.isEmpty())
        .toList();
  }
}
