package dev.longshore.core.simulation;

import dev.longshore.core.stream.AdminRequest;
import dev.longshore.core.testing.InMemoryFileStore;
import dev.longshore.core.testing.StreamFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;

/** One seeded schedule of writes, faults, restarts and operator actions around the real stream. */
public final class SimulationRun {
  private static final int STEP_COUNT = 40;
  private static final int MAX_TRIGGERS = 2_000;
  private static final long[] DELAYS_MILLIS = {
    200, 2_000, 70_000, 400_000, 4_000_000, Duration.ofDays(9).toMillis()
  };

  private final Random random;
  private final Scenario scenario;
  private final StreamFixture fixture;
  private final Oracle oracle;
  private final SourceWriter writer;
  private final SimulatedDriver driver;
  private final SimulatedFeed feed;
  private final Set<String> skippedKeys = new TreeSet<>();
  private Map<String, InMemoryFileStore.StoredFile> backup = Map.of();

  private SimulationRun(long seed, Path indexRoot, boolean hasFeed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    scenario = Scenario.from(random, hasFeed);
    fixture = scenario.createFixture(indexRoot, random);
    oracle = new Oracle(fixture, scenario);
    writer = new SourceWriter(fixture, scenario, oracle, random);
    driver = new SimulatedDriver(fixture, scenario, oracle, writer, random);
    feed = hasFeed ? new SimulatedFeed(fixture, scenario, random) : null;
  }

  /** Throws an error that names the seed. If a guarantee broke, its cause is an OracleViolation. */
  public static void runSeed(long seed, Path indexRoot) {
    runChecked(seed, new SimulationRun(seed, indexRoot, false));
  }

  /** Like {@link #runSeed}, with a shared feed that dies and returns. */
  public static void runSeedWithFeed(long seed, Path indexRoot) {
    runChecked(seed, new SimulationRun(seed, indexRoot, true));
  }

  private static void runChecked(long seed, SimulationRun run) {
    try {
      run.runSchedule();
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(
          "Seed %d failed in %s with %s".formatted(seed, run.scenario, run.fixture.options), e);
    } finally {
      run.driver.abortStream();
      if (run.feed != null) {
        run.feed.stopFeed(true);
      }
    }
  }

  private void runSchedule() {
    for (int i = random.nextInt(25); i > 0; i--) {
      writer.writeAnyFile();
    }
    for (int i = 0; i < STEP_COUNT; i++) {
      runRandomStep();
      if (feed != null && random.nextInt(3) == 0) {
        feed.runRandomEvent();
      }
    }
    recoverFromFaults();
    checkTimeliness();
    advanceAndTrigger(Duration.ofDays(9), 2);
    oracle.checkCleanup();
    oracle.checkDeliveries("after clean-up");
    if (followsFeed()) {
      // The feed's last heartbeat is seconds old.
      feed.stopFeed(true);
      writer.writeNewFile();
      driver.runAvailableNow();
      oracle.checkDeliveries("by AvailableNow just after the feed died");
    }
  }

  private boolean followsFeed() {
    return fixture.options.containsKey("cloudFiles.useManagedFileEvents");
  }

  private void runRandomStep() {
    int choice = random.nextInt(100);
    if (choice < 32) {
      writer.writeAnyFile();
    } else if (choice < 36) {
      writer.rewriteFile();
    } else if (choice < 68) {
      driver.runTrigger();
    } else if (choice < 80) {
      fixture.clock.sleep(DELAYS_MILLIS[random.nextInt(DELAYS_MILLIS.length)]);
    } else if (choice < 84) {
      driver.stopOrKill();
    } else if (choice < 87) {
      driver.runAvailableNow();
    } else if (choice < 89) {
      fixture.queue.deadLetterAll();
    } else if (choice < 91) {
      writer.closeOpenFiles();
    } else if (choice < 98) {
      runOperatorAction();
    } else if (scenario.losesEvents()) {
      fixture.queue.deleteQueue();
    }
  }

  private void runOperatorAction() {
    if (scenario.restoresCheckpoint()) {
      backUpOrRestore();
    } else if (random.nextInt(3) > 0) {
      skipFile();
    } else {
      retrySkippedFiles();
    }
  }

  private void skipFile() {
    FileHistory history = oracle.findHistory(writer.chooseKey());
    // A retry would also read a pre-existing file.
    if (history != null && history.preExistingCount == 0 && fixture.hasLedger()) {
      skippedKeys.add(history.key);
      submitRequest(AdminRequest.Action.SKIP, history.key);
    }
  }

  private void retrySkippedFiles() {
    writer.completeAllWrites();
    skippedKeys.forEach(key -> submitRequest(AdminRequest.Action.RETRY, key));
    skippedKeys.clear();
  }

  private void submitRequest(AdminRequest.Action action, String key) {
    oracle.recordOperatorRequest(key);
    driver.runWithoutFaults(() -> fixture.submitRequest(action, "/" + key, false));
  }

  /** The table is kept, so it ignores the batch ids that the restored checkpoint assigns again. */
  private void backUpOrRestore() {
    driver.stopOrKill();
    Map<String, InMemoryFileStore.StoredFile> files = fixture.checkpointStore.files;
    if (backup.isEmpty()) {
      boolean hasOpenBatch = countFiles("ckpt/offsets/") > countFiles("ckpt/commits/");
      backup = hasOpenBatch ? backup : new HashMap<>(files);
    } else {
      files.clear();
      files.putAll(backup);
      oracle.recordRestore(countFiles("ckpt/commits/"));
    }
  }

  private long countFiles(String prefix) {
    return fixture.checkpointStore.files.keySet().stream()
        .filter(key -> key.startsWith(prefix))
        .count();
  }

  /** Everything arrives within an hour or so, or within a day if only a daily listing finds it. */
  private void recoverFromFaults() {
    driver.disableFaults();
    if (feed != null) {
      feed.disableFaults();
    }
    writer.closeOpenFiles();
    retrySkippedFiles();
    // A fault in the background surfaces at a later trigger, and a new rule takes five minutes.
    advanceAndTrigger(Duration.ofSeconds(2), 1);
    advanceAndTrigger(Duration.ofMinutes(12), 2);
    boolean mayHaveLostEvents = scenario.losesEvents() || scenario.restoresCheckpoint();
    boolean needsDailyListing =
        usesNotifications() ? mayHaveLostEvents : hasOption("useIncrementalListing", "true");
    advanceAndTrigger(needsDailyListing ? Duration.ofHours(25) : Duration.ofMinutes(62), 2);
    oracle.checkDeliveries("after the faults ended");
  }

  /** Writes into a healthy, running stream, which no restart helps. */
  private void checkTimeliness() {
    Duration backfillInterval =
        usesNotifications()
                || hasOption("useIncrementalListing", "true")
                || hasOption("useIncrementalListing", "false")
            ? Duration.ofHours(25)
            : Duration.ofMinutes(62);
    writer.writeNewFile();
    boolean isImmediate = usesNotifications() || hasOption("useIncrementalListing", "false");
    advanceAndTrigger(isImmediate ? Duration.ofSeconds(2) : backfillInterval, 2);
    oracle.checkDeliveries("in time");
    writer.overwriteFile();
    advanceAndTrigger(backfillInterval, 2);
    oracle.checkDeliveries("within backfillInterval of an overwrite");
  }

  private boolean usesNotifications() {
    return hasOption("useNotifications", "true");
  }

  private boolean hasOption(String name, String value) {
    Map<String, String> options = followsFeed() ? feed.getDiscoveryOptions() : fixture.options;
    return value.equals(options.get("cloudFiles." + name));
  }

  private void advanceAndTrigger(Duration time, int stepCount) {
    for (int step = 0; step < stepCount; step++) {
      fixture.clock.advanceTime(time.dividedBy(stepCount));
      // A queue may return several empty responses although it holds messages.
      int requiredIdleCount = usesNotifications() ? 8 : 2;
      for (int idleCount = 0, triggerCount = 0; idleCount < requiredIdleCount; triggerCount++) {
        if (triggerCount == MAX_TRIGGERS) {
          throw new OracleViolation("the stream never becomes idle");
        }
        idleCount = driver.runTrigger() ? 0 : idleCount + 1;
      }
    }
  }
}
