package dev.longshore.core.clean;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ledger.CleanupRecord;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.testing.FakeStreamExecution;
import dev.longshore.core.testing.FaultInjector;
import dev.longshore.core.testing.InMemoryFileStore;
import dev.longshore.core.testing.StreamFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CleanupTest {
  private StreamFixture fixture;

  @BeforeEach
  void createFixture(@TempDir Path index) {
    fixture = StreamFixture.ofObjects(index);
    configureMove();
  }

  private void configureMove() {
    fixture
        .setOption("cleanSource", "MOVE")
        .setOption("cleanSource.moveDestination", "mem://data/old");
    fixture.setOption("cleanSource.retentionDuration", "0 days");
  }

  private Set<String> getSourceKeys() {
    return fixture.source.files.keySet();
  }

  @Test
  void retentionStartsAtCommitAndExpiresOnIdleStream() throws IOException {
    fixture
        .setOption("cleanSource", "DELETE")
        .setOption("cleanSource.retentionDuration", "1 month");
    fixture.addFiles("a");
    fixture.clock.advanceTime(Duration.ofDays(100));
    try (FakeStreamExecution execution = fixture.startStream()) {
      execution.runUntilIdle();
      fixture.clock.advanceTime(Duration.ofDays(30).minusMinutes(1));
      execution.runTrigger();
      assertThat(getSourceKeys()).containsExactly("in/a");
      fixture.clock.advanceTime(Duration.ofMinutes(1));
      execution.runTrigger();
      assertThat(getSourceKeys()).isEmpty();
    }
  }

  @Test
  void enablingCleanupRemovesIngestedButNotPreExistingFiles() throws IOException {
    fixture.addFiles("before");
    fixture
        .setOption("cleanSource", "OFF")
        .setOption("includeExistingFiles", false)
        .runAvailableNow();
    fixture.addFiles("d=1/a");
    fixture.runAvailableNow();
    fixture.setOption("cleanSource", "MOVE").runAvailableNow();
    assertThat(getSourceKeys()).containsExactly("in/before", "old/d=1/a");
  }

  @Test
  void newFileAtCleanedKeyIsReadAndMovedToAlternativeKey() throws IOException {
    FileInfo first = fixture.writeFile("a.json.gz", "first");
    fixture.runAvailableNow();
    fixture.source.files.put(
        first.key(), new InMemoryFileStore.StoredFile(first, "first".getBytes(UTF_8)));
    assertThat(fixture.runAvailableNow()).as("the same version put back").isEmpty();
    fixture.writeFile("a.json.gz", "second");
    assertThat(fixture.runAvailableNow()).containsExactly("second");
    assertThat(getSourceKeys()).containsExactly("old/a-2.json.gz", "old/a.json.gz");
  }

  @Test
  void cleanupKeepsAndReportsChangedAndUnreadFiles() throws IOException {
    fixture.setOption("cleanSource", "OFF").setOption("allowOverwrites", false).addFiles("changed");
    fixture.runAvailableNow();
    fixture.writeFile("changed", "anew");
    fixture.addFiles("unread");
    try (FakeStreamExecution execution = fixture.setOption("cleanSource", "MOVE").startStream()) {
      execution.readsToTheEnd = false;
      execution.runUntilIdle();
      assertThat(execution.getMetric("numFilesKeptFromCleanup")).isEqualTo(2);
    }
    assertThat(getSourceKeys()).containsExactly("in/changed", "in/unread");
    assertThat(fixture.readEntries())
        .extracting(entry -> entry.cleanup().reason())
        .containsExactly("it changed after it was read", "it was not read to its end");
  }

  @Test
  void failedRemovalIsCountedAndRetried() throws IOException {
    fixture.addFiles("a", "b");
    fixture.source.faults =
        (operation, key) -> {
          if (operation.equals("copy") && key.equals("in/b")) {
            throw new IOException("Access denied");
          }
        };
    try (FakeStreamExecution execution = fixture.startStream()) {
      execution.runUntilIdle();
      assertThat(execution.stream.getMetrics())
          .containsEntry("numCleanupFailures", 1L)
          .containsEntry("numFilesAwaitingCleanup", 1L);
      fixture.source.faults = FaultInjector.NONE;
      fixture.clock.advanceTime(Duration.ofMinutes(1));
      execution.runTrigger();
    }
    assertThat(getSourceKeys()).containsExactly("old/a", "old/b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"MOVE", "DELETE"})
  void restartCompletesCleanupAfterCrashAtAnyRequest(String mode, @TempDir Path index)
      throws IOException {
    int crashIndex = 0;
    for (boolean hasCrashed = true; hasCrashed; crashIndex++) {
      createFixture(index);
      fixture.addFiles("a", "b");
      fixture.setOption("cleanSource", "OFF").runAvailableNow();
      fixture.clock.advanceTime(Duration.ofDays(9));
      fixture.setOption("cleanSource", mode).setOption("cleanSource.retentionDuration", "8 days");
      hasCrashed = runUntilCrash(crashIndex);
      fixture.runAvailableNow();
      assertThat(fixture.getRows()).containsExactlyInAnyOrder("a", "b");
      assertThat(getSourceKeys().stream().filter(key -> !key.contains("probe")))
          .isEqualTo(mode.equals("MOVE") ? List.of("old/a", "old/b") : List.of());
      assertThat(fixture.readEntries())
          .allMatch(entry -> entry.cleanup().stage() == CleanupRecord.Stage.DONE);
    }
    assertThat(crashIndex).isGreaterThan(20);
  }

  /** Returns whether the run crashed, which it does after {@code maxRequestCount} requests. */
  private boolean runUntilCrash(int maxRequestCount) {
    AtomicInteger requestCount = new AtomicInteger();
    FaultInjector crashInjector =
        new FaultInjector() {
          @Override
          public void beforeRequest(String operation, String key) throws IOException {
            afterRequest(operation, key);
          }

          @Override
          public void afterRequest(String operation, String key) throws IOException {
            if (requestCount.incrementAndGet() > maxRequestCount) {
              throw new IOException("Killed");
            }
          }
        };
    fixture.source.faults = crashInjector;
    fixture.checkpointStore.faults = crashInjector;
    try {
      fixture.runAvailableNow();
    } catch (IOException | CloudFilesException e) {
      assertThat(e).hasMessageContaining("Killed");
    }
    fixture.source.faults = FaultInjector.NONE;
    fixture.checkpointStore.faults = FaultInjector.NONE;
    return requestCount.get() > maxRequestCount;
  }

  @Test
  void cleanupWaitsForOtherCheckpoints() throws IOException {
    fixture.addFiles("a");
    fixture.setOption("cleanSource.otherCheckpoints", "mem://state/other").runAvailableNow();
    assertThat(getSourceKeys()).containsExactly("in/a");

    fixture.table.clear();
    fixture.sourceDirectory = Location.parse("mem://state/other/sources/0");
    assertThat(fixture.setOption("cleanSource", "OFF").runAvailableNow()).containsExactly("a");
    fixture.sourceDirectory = StreamFixture.SOURCE_DIRECTORY;
    fixture.setOption("cleanSource", "MOVE").runAvailableNow();
    assertThat(getSourceKeys()).containsExactly("old/a");
  }

  @Test
  void cleanupSkipsFilesOutsideCurrentLoadPath() throws IOException {
    fixture.addFiles("x/a", "y/b");
    fixture.setOption("cleanSource", "OFF").runAvailableNow();
    fixture.loadPath = "mem://data/in/y";
    assertThat(fixture.setOption("cleanSource", "MOVE").runAvailableNow()).isEmpty();
    assertThat(getSourceKeys()).containsExactly("in/x/a", "old/b");
  }

  @ParameterizedTest
  @CsvSource({
    "cleanSource.moveDestination, mem://data/in/old, inside the source",
    "cleanSource.moveDestination, mem://elsewhere/old, not in the source's bucket",
    "cleanSource, DELETE, more than 7 days",
    "allowOverwrites, true, CF_CLEAN_SOURCE_ALLOW_OVERWRITES_BOTH_ON"
  })
  void startRejectsUnsafeOptions(String option, String value, String message) {
    assertThatThrownBy(fixture.setOption(option, value)::startStream).hasMessageContaining(message);
  }

  @Test
  void startRejectsDestinationMatchedByGlob() {
    fixture.loadPath = "mem://data/*/in";
    assertThatThrownBy(fixture::startStream).hasMessageContaining("inside the source");
  }

  @Test
  void startRejectsTemporaryCheckpoint() {
    fixture.sourceDirectory =
        Location.parse("mem://state/temporary-" + UUID.randomUUID() + "/sources/0");
    assertThatThrownBy(fixture::startStream).hasMessageContaining("checkpointLocation");
  }

  @Test
  void expiryCausesNoDuplicateAfterMaxFileAgeIsRaised() throws IOException {
    fixture
        .setOption("cleanSource", "OFF")
        .setOption("maxFileAge", "14 days")
        .setOption("allowOverwrites", false)
        .addFiles("old", "rewritten");
    fixture.source.putFile(
        "in/future",
        "future".getBytes(UTF_8),
        fixture.clock.getMillis() + Duration.ofDays(99).toMillis());
    fixture.runAvailableNow();
    fixture.clock.advanceTime(Duration.ofDays(15));
    fixture.writeFile("rewritten", "anew");
    fixture.runAvailableNow();
    assertThat(fixture.readEntries())
        .extracting(entry -> entry.file().key())
        .containsExactly("in/rewritten", "in/future");
    assertThat(fixture.setOption("maxFileAge", "90 days").runAvailableNow()).isEmpty();
  }

  @Test
  void failuresInDistantBlocksAreRetried() throws IOException {
    IntStream.range(10_000, 30_000).forEach(i -> fixture.addFiles("f" + i));
    fixture.source.faults =
        (operation, key) -> {
          if (operation.equals("copy") && (key.equals("in/f10511") || key.equals("in/f27408"))) {
            throw new IOException("denied");
          }
        };
    try (FakeStreamExecution execution = fixture.startStream()) {
      execution.runUntilIdle();
      assertThat(fixture.source.files).containsKeys("in/f10511", "in/f27408");
      fixture.source.faults = FaultInjector.NONE;
      fixture.clock.advanceTime(Duration.ofMinutes(1));
      execution.runUntilIdle();
      assertThat(execution.getMetric("numFilesCleaned")).isEqualTo(20_000);
    }
  }

  @Test
  void cleanupRemovesTouchedFileOnlyIfChecksumConfirmsContent() throws IOException {
    fixture
        .setOption("cleanSource", "OFF")
        .setOption("allowOverwrites", false)
        .addFiles("verified");
    fixture.runAvailableNow();
    fixture.recordsChecksums = false;
    fixture.addFiles("unverified");
    fixture.runAvailableNow();
    fixture.addFiles("verified", "unverified");

    assertThat(fixture.setOption("cleanSource", "MOVE").runAvailableNow()).isEmpty();

    assertThat(getSourceKeys()).containsExactly("in/unverified", "old/verified");
  }

  @Test
  void cleanupKeepsFileReplacedWithSameSizeAndModificationTime(@TempDir Path index)
      throws IOException {
    fixture = StreamFixture.ofDirectories(index).setOption("allowOverwrites", false);
    FileInfo original = fixture.writeFile("a", "first");
    fixture.addFiles("b");
    fixture.runAvailableNow();
    fixture.clock.advanceTime(Duration.ofMinutes(1));
    fixture.source.putFile("in/a", "other".getBytes(UTF_8), original.modificationTime());

    configureMove();
    fixture.runAvailableNow();

    assertThat(getSourceKeys()).containsExactly("in/a", "old/b");
  }

  @Test
  void failedDeleteOfTouchedFileCausesNoDuplicate() throws IOException {
    fixture.setOption("cleanSource", "OFF").addFiles("a");
    fixture.runAvailableNow();
    fixture.clock.advanceTime(Duration.ofDays(9));
    fixture.source.faults =
        (operation, key) -> {
          if (operation.equals("remove")) {
            fixture.source.faults = FaultInjector.NONE;
            fixture.addFiles("a");
            throw new IOException("Timeout");
          }
        };

    fixture.setOption("cleanSource", "DELETE").setOption("cleanSource.retentionDuration", "8 days");
    fixture.runAvailableNow();
    fixture.runAvailableNow();

    assertThat(fixture.getRows()).containsExactly("a");
    assertThat(getSourceKeys()).isEmpty();
  }

  @Test
  void restartCompletesRemovalOfStagedLocalFile(@TempDir Path source) throws IOException {
    Path file = Files.writeString(source.resolve("a"), "read");
    Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
    FileInfo version = LocalStore.INSTANCE.statFile(Location.of(file).key()).orElseThrow();
    UUID hash = UUID.nameUUIDFromBytes(version.key().getBytes(UTF_8));
    Files.move(file, source.resolve(".longshore-removing-" + hash));
    Files.writeString(file, "new file");
    FileEntry started =
        FileEntry.of(version, FileEntry.DiscoveryMode.LISTING, 0, FileEntry.IngestionState.INGESTED)
            .withCleanup(new CleanupRecord(CleanupRecord.Stage.STARTED, 0, "", ""));

    FileEntry recovered =
        new RemovalExecutor(LocalStore.INSTANCE, fixture.clock).recoverRemoval(started, "crash");

    assertThat(recovered.cleanup().stage()).isEqualTo(CleanupRecord.Stage.DONE);
    assertThat(source.toFile().list()).containsExactly("a");
    assertThat(file).hasContent("new file");
  }

  @Test
  void expiryContinuesAfterGapInSequenceNumbers() throws IOException {
    fixture.setOption("cleanSource", "OFF").setOption("maxFileAge", "14 days");
    IntStream.range(0, 9000).forEach(i -> fixture.addFiles("f" + i));
    // A batch id that the sink has already seen is dropped, and its files are requeued.
    fixture.setOption("maxFilesPerTrigger", 9000).table.put(0L, List.of());
    assertThatThrownBy(fixture::runAvailableNow).hasMessageContaining("CF_SINK_DROPPED_BATCH");
    assertThat(fixture.runAvailableNow()).hasSize(9000);

    fixture.clock.advanceTime(Duration.ofDays(15));
    fixture.runAvailableNow();

    assertThat(fixture.readEntries()).isEmpty();
  }
}
