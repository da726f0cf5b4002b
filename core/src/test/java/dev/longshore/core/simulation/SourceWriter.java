package dev.longshore.core.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.testing.InMemoryDirectoryStore;
import dev.longshore.core.testing.StreamFixture;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** The producers of a simulation: new files, overwrites, slow writes and lagging clocks. */
final class SourceWriter {
  private static final List<Long> CLOCK_SKEWS =
      List.of(
          0L,
          0L,
          0L,
          -Duration.ofMinutes(11).toMillis(),
          -Duration.ofDays(400).toMillis(),
          Duration.ofDays(1).toMillis());

  private final StreamFixture fixture;
  private final Scenario scenario;
  private final Oracle oracle;
  private final Random random;
  private final List<String> keys = new ArrayList<>();

  /** Writes that complete at the next clock tick. */
  private final Map<String, Runnable> shortWrites = new TreeMap<>();

  /** Writes that pause for any time, on a store that can tell that the file is open. */
  private final Map<String, Runnable> openWrites = new TreeMap<>();

  private int contentCount;

  SourceWriter(StreamFixture fixture, Scenario scenario, Oracle oracle, Random random) {
    this.fixture = fixture;
    this.scenario = scenario;
    this.oracle = oracle;
    this.random = random;
    fixture.clock.setTickListener(() -> completeWrites(shortWrites));
  }

  /** Writes a new key in or out of order, overwrites a file, or reuses a cleaned file's key. */
  void writeAnyFile() {
    boolean allowsOverwrites = scenario.overwriteMode() == Scenario.OverwriteMode.TRUE;
    String key =
        keys.isEmpty() || random.nextInt(allowsOverwrites ? 2 : 5) > 0 ? createKey() : chooseKey();
    if (isBeingWritten(key)) {
      return;
    }
    long skew = chooseSkew();
    if (scenario.isObjectStore()
        || fixture.source.files.containsKey(key)
        || random.nextInt(3) > 0) {
      writeFile(key, createContent(), fixture.clock.getMillis() + skew, true);
    } else {
      startSlowWrite(key, skew);
    }
  }

  /** Writes a new file, whose event is neither lost nor delayed. */
  void writeNewFile() {
    writeFile(createKey(), createContent(), fixture.clock.getMillis() + chooseSkew(), false);
  }

  void overwriteFile() {
    String key = chooseKey();
    if (!isBeingWritten(key)) {
      writeFile(key, createContent(), fixture.clock.getMillis() + chooseSkew(), true);
    }
  }

  /** Rewrites a file with the same size: as it was, or with content that only a checksum shows. */
  void rewriteFile() {
    fixture.clock.sleep(1);
    String key = chooseKey();
    FileHistory history = oracle.findHistory(key);
    // With overwrites, or after expiry, a new modification time makes a file new by definition.
    if (history == null
        || isBeingWritten(key)
        || scenario.overwriteMode() == Scenario.OverwriteMode.TRUE
        || scenario.hasMaxFileAge()) {
      return;
    }
    FileHistory.Version latest = history.getLatestVersion();
    if (random.nextBoolean() || !scenario.recordsChecksums()) {
      history.wasTouched = true;
      history.hasAmbiguousAge |= history.preExistingCount > 0;
      publishEvents(putFile(key, latest.content(), fixture.clock.getMillis()), true);
    } else {
      boolean keepsTime =
          scenario.hasChangeTimes()
              && !scenario.isObjectStore()
              && scenario.overwriteMode() == Scenario.OverwriteMode.UNSET
              && random.nextBoolean();
      String content = "%04d".formatted(++contentCount) + latest.content().substring(4);
      writeFile(
          key,
          content,
          keepsTime
              ? fixture.source.files.get(key).info().modificationTime()
              : fixture.clock.getMillis(),
          true);
    }
  }

  /** Precedes a retry, which does not wait for a file to settle. */
  void completeAllWrites() {
    closeOpenFiles();
    fixture.clock.sleep(1);
  }

  void closeOpenFiles() {
    completeWrites(openWrites);
  }

  /** Returns a key that has been written, or a new one if there is none. */
  String chooseKey() {
    if (keys.isEmpty()) {
      return createKey();
    }
    // Recent files are the ones with events and batches still in flight.
    int candidateCount = random.nextBoolean() ? Math.min(2, keys.size()) : keys.size();
    return keys.get(keys.size() - 1 - random.nextInt(candidateCount));
  }

  private String createKey() {
    int index = keys.size();
    keys.add(
        switch (random.nextInt(4)) {
          case 0, 1 -> "in/month=%d/f%03d".formatted(8 + index / 8, index);
          case 2 -> "in/device=%d/f%03d".formatted(random.nextInt(3), index);
          default -> "in/month=%d/a%03d".formatted(random.nextInt(13), index);
        });
    return keys.getLast();
  }

  private long chooseSkew() {
    return CLOCK_SKEWS.get(random.nextInt(CLOCK_SKEWS.size()));
  }

  /** Sizes differ, since a store without version tags compares only sizes and times. */
  private String createContent() {
    return "%04d".formatted(++contentCount) + ".".repeat(contentCount);
  }

  boolean isBeingWritten(String key) {
    return shortWrites.containsKey(key) || openWrites.containsKey(key);
  }

  private void startSlowWrite(String key, long skew) {
    String content = createContent();
    long modificationTime = fixture.clock.getMillis() + skew;
    oracle.recordWrite(key, content, modificationTime);
    // An empty file is never recorded as pre-existing, so it may count as new once it is filled.
    oracle.findHistory(key).hasAmbiguousAge |= oracle.findHistory(key).preExistingCount > 0;
    putFile(key, random.nextBoolean() ? "" : "half", modificationTime);
    Set<String> openFiles = ((InMemoryDirectoryStore) fixture.source).openFiles;
    boolean staysOpen = !scenario.hasChangeTimes() && random.nextBoolean();
    if (staysOpen) {
      openFiles.add(key);
    }
    (staysOpen ? openWrites : shortWrites)
        .put(
            key,
            () -> {
              putFile(key, content, modificationTime);
              openFiles.remove(key);
            });
  }

  private static void completeWrites(Map<String, Runnable> writes) {
    writes.values().forEach(Runnable::run);
    writes.clear();
  }

  private void writeFile(
      String key, String content, long modificationTime, boolean hasUnreliableEvents) {
    oracle.recordWrite(key, content, modificationTime);
    publishEvents(putFile(key, content, modificationTime), hasUnreliableEvents);
  }

  private FileInfo putFile(String key, String content, long modificationTime) {
    FileInfo file = fixture.source.putFile(key, content.getBytes(UTF_8), modificationTime);
    oracle.recordVersionTag(file);
    return file;
  }

  private void publishEvents(FileInfo file, boolean isUnreliable) {
    for (int copies = random.nextInt(10) == 0 ? 2 : 1; copies > 0; copies--) {
      if (!isUnreliable || !scenario.losesEvents() || random.nextInt(5) > 0) {
        long delay = isUnreliable && random.nextInt(4) == 0 ? random.nextInt(120_000) : 0;
        fixture.queue.publishCreatedEvent(
            fixture.source.getRoot().withKey(file.key()), file, delay);
      }
    }
  }
}
