package dev.longshore.core.options;

import java.util.List;

/** Options for a stream that follows a shared feed. */
public final class FeedOptions {
  public static final Option<String> USE_MANAGED_FILE_EVENTS =
      Option.of(
              "cloudFiles.useManagedFileEvents",
              "one of true, false, if_available",
              text -> ValueParsers.parseChoice(text, List.of("true", "false", "if_available")))
          .withDefault("false")
          .withDescription(
              "Finds files through the feed at `cloudFiles.fileEventsLocation`. Without that"
                  + " location the source is listed, and with `true` the log says so.");

  public static final Option<String> FILE_EVENTS_LOCATION =
      Option.ofPath("cloudFiles.fileEventsLocation")
          .withDescription(
              "The directory that `longshore feed` writes. In Spark, the default is the setting"
                  + " `spark.longshore.fileEventsLocation`.");

  private FeedOptions() {}
}
