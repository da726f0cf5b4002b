package dev.longshore.core.options;

/** Options for notification mode on any cloud. */
public final class NotificationOptions {
  public static final Option<Boolean> USE_NOTIFICATIONS =
      Option.ofBoolean("cloudFiles.useNotifications")
          .withDefault("false")
          .withDescription(
              "Finds files through a queue of the store's events. A store without events is listed"
                  + " instead, and the log says so.");

  public static final Option<Integer> FETCH_PARALLELISM =
      Option.ofInteger("cloudFiles.fetchParallelism", 1)
          .withDescription(
              "Concurrent requests to the queue. By default up to 16, depending on the backlog.");

  public static final Option<String> PATH_REWRITES =
      Option.ofString("cloudFiles.pathRewrites")
          .withDescription(
              "A JSON object from `bucket/prefix` in events to the path under which the stream"
                  + " reads those files.");

  public static final Option<Boolean> DELETE_FOREIGN_EVENTS =
      Option.ofBoolean("cloudFiles.deleteForeignEvents")
          .withDefault("false")
          .withDescription(
              "Whether messages for other paths, and unreadable ones, are deleted from a queue"
                  + " specified by an option. Set it if the stream is the queue's only consumer.");

  public static final Option<String> RESOURCE_PREFIX =
      Option.ofString("cloudFiles.resourcePrefix")
          .withDefault("databricks-auto-loader")
          .withDescription("The name prefix of created cloud resources.");

  public static final Option<String> RESOURCE_TAG =
      Option.ofString("cloudFiles.resourceTag.")
          .withDescription("One tag for created cloud resources, named by the rest of the key.");

  public static final Option<Boolean> TEARDOWN =
      Option.ofBoolean("cloudFiles.teardown")
          .withDefault("false")
          .withDescription(
              "In a batch read, removes the cloud resources created for this source and returns them.");

  private NotificationOptions() {}
}
