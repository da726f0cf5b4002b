package dev.longshore.core.stream;

import dev.longshore.core.metrics.Counters.Counter;
import dev.longshore.core.options.OptionCatalog;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a stream last reported about itself, for commands that run beside it. Component names are
 * the keys of {@code status.json}.
 *
 * @param options the declared options that were set, without secrets, with paths made absolute
 * @param startedAt when this run started; like {@code polledAt}, in milliseconds since the epoch
 * @param polledAt 0 until this run has polled, so that failing starts show no progress
 * @param isRunning false after a stop; a driver that was killed leaves it true
 * @param metrics as in the query's progress, counted from {@code startedAt}
 * @param lastError the error that stopped a run, until a later run makes progress
 * @param isSourceMissing whether the load path did not exist at the latest check
 */
public record StreamStatus(
    String loadPath,
    Map<String, String> options,
    String zone,
    long startedAt,
    long polledAt,
    boolean isRunning,
    Map<String, Long> metrics,
    @Nullable LastError lastError,
    boolean isSourceMissing) {
  private static final String FILE_NAME = "status.json";

  /**
   * An error that stopped the stream.
   *
   * @param file the full path of the file that caused it, or empty
   */
  public record LastError(long time, String errorClass, String message, String file) {}

  /** The status of a stream with no error. */
  public StreamStatus(
      String loadPath,
      Map<String, String> options,
      String zone,
      long startedAt,
      long polledAt,
      boolean isRunning,
      Map<String, Long> metrics) {
    this(loadPath, options, zone, startedAt, polledAt, isRunning, metrics, null, false);
  }

  /** Returns whether a shared feed wrote this status, as opposed to a stream. */
  public boolean describesFeed() {
    return metrics.containsKey(Counter.PUBLISHED.getMetricName());
  }

  /** Returns whether the stream has a feed, but listed for itself at its last poll. */
  public boolean bypassesFeed() {
    return metrics.getOrDefault(Counter.FOLLOWING_FEED.getMetricName(), 1L) == 0;
  }

  public static Optional<StreamStatus> read(FileStore store, Location sourceDirectory)
      throws IOException {
    return JsonFiles.readJsonFile(store, sourceDirectory.resolve(FILE_NAME), StreamStatus.class);
  }

  public void write(FileStore store, Location sourceDirectory) throws IOException {
    store.replaceFile(sourceDirectory.resolve(FILE_NAME).key(), JsonFiles.toJsonBytes(this));
  }

  /** Omits undeclared options, because any of them may be a secret. */
  public static Map<String, String> getStorableOptions(Options options, FileStoreFactory stores) {
    Map<String, String> storable = new TreeMap<>();
    options
        .withoutSecrets()
        .asMap()
        .forEach((key, value) ->
            OptionCatalog.findOption(key)
                .ifPresent(option ->
                    storable.put(
                        key, option.isPath() ? stores.resolveLocation(value).toString() : value)));
    return storable;
  }
}
