package dev.longshore.core.simulation;

import dev.longshore.core.testing.FeedFixture;
import dev.longshore.core.testing.InMemoryDirectoryStore;
import dev.longshore.core.testing.InMemoryObjectStore;
import dev.longshore.core.testing.StreamFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/**
 * The parameters that stay fixed during one simulation run.
 *
 * @param hasChangeTimes whether a directory store behaves like a local disk, or like HDFS or NFS
 * @param restoresCheckpoint whether an older checkpoint is restored while the table is kept
 * @param hasFeed whether a shared feed runs, which most runs of the driver follow
 */
record Scenario(
    boolean isObjectStore,
    boolean hasChangeTimes,
    OverwriteMode overwriteMode,
    boolean recordsChecksums,
    boolean hasMaxFileAge,
    boolean includesExistingFiles,
    boolean losesEvents,
    boolean sinkCatchesErrors,
    boolean restoresCheckpoint,
    boolean hasSecondDriver,
    double faultRate,
    boolean hasFeed) {
  static final Duration MAX_FILE_AGE = Duration.ofDays(14);

  /** The value of {@code cloudFiles.allowOverwrites}. */
  enum OverwriteMode {
    UNSET,
    TRUE,
    FALSE
  }

  static Scenario from(Random random, boolean hasFeed) {
    OverwriteMode mode = OverwriteMode.values()[Math.max(0, random.nextInt(5) - 2)];
    // A restored ledger cannot tell a reused path from an overwrite, which FALSE would ignore.
    boolean restores = mode != OverwriteMode.FALSE && random.nextInt(5) == 0;
    return new Scenario(
        random.nextBoolean(),
        random.nextBoolean(),
        mode,
        random.nextInt(4) > 0,
        !restores && random.nextInt(5) == 0,
        restores || random.nextInt(5) > 0,
        random.nextBoolean(),
        random.nextInt(3) == 0,
        restores,
        random.nextInt(4) == 0,
        List.of(0.0, 0.002, 0.01, 0.03).get(random.nextInt(4)),
        hasFeed);
  }

  StreamFixture createFixture(Path indexRoot, Random random) {
    StreamFixture fixture =
        isObjectStore ? StreamFixture.ofObjects(indexRoot) : StreamFixture.ofDirectories(indexRoot);
    fixture.recordsChecksums = recordsChecksums;
    fixture.queue.maxReceives = 1 + random.nextInt(3);
    fixture.queue.reportsDeadLetters = random.nextInt(4) > 0;
    fixture.queue.emptyResponse = () -> random.nextInt(8) == 0;
    if (fixture.source instanceof InMemoryObjectStore objects) {
      // Tiny pages make a few dozen files a large source.
      objects.pageSize = 1 + random.nextInt(3);
      objects.listsRanges = random.nextInt(8) > 0;
      objects.emptyPage = () -> random.nextInt(10) == 0;
    } else if (fixture.source instanceof InMemoryDirectoryStore directories) {
      directories.hasChangeTimes = hasChangeTimes;
      directories.recordsChangeTime = hasChangeTimes;
    }
    if (overwriteMode != OverwriteMode.UNSET) {
      fixture.setOption("allowOverwrites", overwriteMode == OverwriteMode.TRUE);
    }
    if (hasMaxFileAge) {
      fixture.setOption("maxFileAge", MAX_FILE_AGE.toDays() + " days");
    }
    if (!includesExistingFiles) {
      fixture.setOption("includeExistingFiles", false);
    }
    if (restoresCheckpoint) {
      // A restored ledger plans files that clean-up has removed since the backup.
      fixture.options.put("ignoreMissingFiles", "true");
    }
    return fixture;
  }

  /** Sets the options that may differ between runs of the driver. A third of the runs set none. */
  void chooseRunOptions(StreamFixture fixture, Random random) {
    fixture
        .options
        .keySet()
        .removeIf(key -> key.matches("cloudFiles\\.(use|maxFilesPerTrigger|cleanSource).*"));
    if (hasFeed && random.nextInt(6) > 0) {
      new FeedFixture(fixture).setStreamOptions();
    }
    if (random.nextInt(3) == 0) {
      return;
    }
    fixture.setOption("useNotifications", isObjectStore && !hasFeed && random.nextInt(3) > 0);
    fixture.setOption(
        "useIncrementalListing", List.of("auto", "auto", "true", "false").get(random.nextInt(4)));
    if (random.nextInt(3) > 0) {
      fixture.setOption("maxFilesPerTrigger", 1 + random.nextInt(20));
    }
    if (overwriteMode != OverwriteMode.TRUE && random.nextInt(5) > 0) {
      boolean deletes = random.nextInt(3) == 0;
      fixture.setOption("cleanSource", deletes ? "DELETE" : "MOVE");
      fixture.setOption("cleanSource.moveDestination", "mem://data/archive");
      fixture.setOption("cleanSource.retentionDuration", deletes ? "8 days" : "0 seconds");
    }
  }
}
