package dev.longshore.core.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.store.Keys;
import dev.longshore.core.stream.AdminRequest;
import dev.longshore.core.testing.FakeStreamExecution;
import dev.longshore.core.testing.InMemoryObjectStore;
import dev.longshore.core.testing.StreamFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListingTest {
  private StreamFixture fixture;

  @BeforeEach
  void createFixture(@TempDir Path index) {
    fixture = StreamFixture.ofObjects(index);
  }

  private static String createHourlyKey(int i) {
    LocalDateTime hour = LocalDateTime.of(2029, 1, 1, 0, 0).plusHours(i / 57);
    return "year=%tY/month=%<tm/day=%<td/hour=%<tH/f%07d.json".formatted(hour, i);
  }

  private FakeStreamExecution startAfterIngesting(
      int files, java.util.function.IntFunction<String> name) throws IOException {
    IntStream.range(0, files).mapToObj(name).forEach(fixture::addFiles);
    FakeStreamExecution execution = fixture.startStream();
    execution.runUntilIdle();
    assertThat(new HashSet<>(fixture.getRows())).hasSize(files).hasSameSizeAs(fixture.getRows());
    fixture.table.clear();
    fixture.source.listRequestCount.set(0);
    return execution;
  }

  private List<String> triggerAfterOneMinute(FakeStreamExecution execution, String... landing)
      throws IOException {
    fixture.clock.advanceTime(Duration.ofMinutes(1));
    fixture.table.clear();
    fixture.addFiles(landing);
    execution.runTrigger();
    return fixture.getRows();
  }

  @Test
  void largeSourceUsesFewCallsPerPollAndIsBackfilledWithinInterval() throws IOException {
    ((InMemoryObjectStore) fixture.source).pageSize = 200;
    try (FakeStreamExecution execution =
        startAfterIngesting(100_000, ListingTest::createHourlyKey)) {
      String late = createHourlyKey(90_000) + ".late";
      fixture.addFiles(late);
      List<String> found = new ArrayList<>();
      for (int minute = 0; minute < 60; minute++) {
        String next = createHourlyKey(100_000 + minute);
        assertThat(triggerAfterOneMinute(execution, next)).contains(next);
        found.addAll(fixture.getRows());
      }
      assertThat(found).hasSize(61).contains(late);
      assertThat(execution.getMetric("numFilesFoundByBackfill")).isOne();
      assertThat(fixture.source.listRequestCount.get() / 60.0).isLessThanOrEqualTo(15);
    }
  }

  @Test
  void findsNewPartitionImmediatelyRegardlessOfSortOrder() throws IOException {
    fixture.setOption("useIncrementalListing", true);
    try (FakeStreamExecution execution =
        startAfterIngesting(
            18_000,
            i -> "year=2029/month=%d/day=%d/f%05d".formatted(1 + i / 2000, 1 + i / 250 % 8, i))) {
      for (String name :
          List.of(
              "year=2029/month=10/day=1/a",
              "year=2029/month=10/day=1/b",
              "year=2029/month=10/day=2/a",
              "year=2001/month=1/day=1/a")) {
        assertThat(triggerAfterOneMinute(execution, name)).containsExactly(name);
      }
      assertThat(fixture.source.listRequestCount.get()).isLessThan(40);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "device=%d/date=2029-01-%02d/f%05d",
        "date=2029-01-%2$02d/device=%1$d/f%3$05d",
        "d%d_202901%02d_%05d.json"
      })
  void tracksHighestKeyOfEachPatternAcrossRestart(String layout) throws IOException {
    fixture.setOption("useIncrementalListing", true);
    startAfterIngesting(30_000, i -> layout.formatted(i % 5, 1 + i / 3000, i)).close();
    try (FakeStreamExecution execution = fixture.startStream()) {
      String[] names = {
        layout.formatted(0, 10, 30_000),
        layout.formatted(2, 11, 30_001),
        layout.formatted(3, 10, 30_002)
      };
      assertThat(triggerAfterOneMinute(execution, names)).containsExactlyInAnyOrder(names);
      assertThat(fixture.source.listRequestCount.get()).isLessThan(15);
    }
  }

  @Test
  void findsNewAndLateFilesUnderHierarchicalKeyOrder() throws IOException {
    InMemoryObjectStore store = (InMemoryObjectStore) fixture.source;
    store.order = Comparator.comparing(key -> key.replace('/', '\0'), Keys.BYTE_ORDER);
    store.pageSize = 200;
    fixture.setOption("useIncrementalListing", true).setOption("backfillInterval", "1 hour");
    List<String> directories = List.of("a/", "a-eu/", "a.old/", "b/", "b c/", "z/");
    try (FakeStreamExecution execution =
        startAfterIngesting(3000, i -> directories.get(i % 6) + "f%05d".formatted(i))) {
      String[] next =
          directories.stream().map(directory -> directory + "f09000").toArray(String[]::new);
      assertThat(triggerAfterOneMinute(execution, next)).containsExactlyInAnyOrder(next);

      String[] late =
          directories.stream().map(directory -> directory + "f01500x").toArray(String[]::new);
      List<String> found = new ArrayList<>(triggerAfterOneMinute(execution, late));
      for (int minute = 0; minute < 60; minute++) {
        found.addAll(triggerAfterOneMinute(execution));
      }
      assertThat(found).containsExactlyInAnyOrder(late);
    }
  }

  @Test
  void restartListsActiveRangesBeforeFullListing() throws IOException {
    startAfterIngesting(20_000, ListingTest::createHourlyKey).close();
    try (FakeStreamExecution execution = fixture.startStream()) {
      assertThat(
              triggerAfterOneMinute(
                  execution, createHourlyKey(20_000), createHourlyKey(10) + "late"))
          .containsExactly(createHourlyKey(20_000));
      assertThat(triggerAfterOneMinute(execution)).containsExactly(createHourlyKey(10) + "late");
    }
  }

  @Test
  void randomNamesMakeEveryRangeActive() throws IOException {
    Random random = new Random(1);
    Supplier<String> name =
        () -> UUID.nameUUIDFromBytes(("" + random.nextLong()).getBytes(UTF_8)) + ".json";
    fixture.setOption("useIncrementalListing", true);
    try (FakeStreamExecution execution = startAfterIngesting(20_000, i -> name.get())) {
      String[] names = Stream.generate(name).limit(5).toArray(String[]::new);
      assertThat(triggerAfterOneMinute(execution, names)).containsExactlyInAnyOrder(names);
    }
  }

  @Test
  void rangeStaysActiveAfterLateArrival() throws IOException {
    fixture.setOption("useIncrementalListing", true);
    try (FakeStreamExecution execution =
        startAfterIngesting(20_000, ListingTest::createHourlyKey)) {
      assertThat(triggerAfterOneMinute(execution, createHourlyKey(5000) + "a")).isEmpty();
      fixture.submitRequest(AdminRequest.Action.BACKFILL, "*", false);
      assertThat(triggerAfterOneMinute(execution)).containsExactly(createHourlyKey(5000) + "a");
      assertThat(triggerAfterOneMinute(execution, createHourlyKey(5010) + "a"))
          .containsExactly(createHourlyKey(5010) + "a");
    }
  }

  @Test
  void availableNowRunsFullListingOnlyWhenBackfillIsOverdue() throws IOException {
    fixture.setOption("useIncrementalListing", true);
    startAfterIngesting(20_000, ListingTest::createHourlyKey).close();
    fixture.addFiles(createHourlyKey(20_000), createHourlyKey(10) + "late");
    assertThat(fixture.runAvailableNow()).containsExactly(createHourlyKey(20_000));
    fixture.clock.advanceTime(Duration.ofDays(1));
    assertThat(fixture.runAvailableNow()).containsExactly(createHourlyKey(10) + "late");
  }

  @Test
  void globListsOnlyWhatCanMatch() throws IOException {
    for (String directory : List.of("other", "year=2028/a", "year=2029/_tmp")) {
      IntStream.range(0, 20_000).forEach(i -> fixture.addFiles(directory + "/f" + i));
    }
    fixture.addFiles("year=2029/b/f");
    fixture.loadPath = "mem://data/in/year=202[9]/*";
    assertThat(fixture.runAvailableNow()).containsExactly("year=2029/b/f");
    assertThat(fixture.source.listRequestCount.get()).isLessThan(10);
  }

  @Test
  void failedListingIsAnErrorNotAnEmptySource() throws IOException {
    try (FakeStreamExecution execution = startAfterIngesting(3, ListingTest::createHourlyKey)) {
      fixture.source.faults =
          (call, key) -> {
            throw new IOException("Slow down");
          };
      assertThatThrownBy(execution::runTrigger).hasMessage("Slow down");
    }
  }

  @Test
  void idleStreamPollsOnceASecondAndStillSeesWhatWasJustWritten() throws IOException {
    try (FakeStreamExecution execution = startAfterIngesting(3, ListingTest::createHourlyKey)) {
      long began = fixture.clock.getMillis();
      for (int i = 0; i < 10; i++) {
        execution.runTrigger();
      }
      assertThat(fixture.source.listRequestCount.get())
          .isEqualTo((fixture.clock.getMillis() - began) / 1000)
          .isEqualTo(10);
      fixture.addFiles("new");
      assertThat(execution.runTrigger()).isTrue();
    }
  }

  @Test
  @Timeout(60)
  void idleTriggerReturnsAfterOneSlowListing() throws IOException {
    fixture.executorFactory = Futures::createThreadPool;
    try (FakeStreamExecution execution = startAfterIngesting(3, ListingTest::createHourlyKey)) {
      fixture.source.faults = (call, key) -> Clock.SYSTEM.sleep(1200);
      assertThat(execution.runTrigger()).isFalse();
      assertThat(fixture.source.listRequestCount.get()).isOne();
    }
  }

  @Test
  void unchangedDirectoriesAreNotListedAgain(@TempDir Path index) throws IOException {
    fixture = StreamFixture.ofDirectories(index);
    fixture.setOption("settleTime", "0 seconds");
    try (FakeStreamExecution execution = startAfterIngesting(1000, ListingTest::createHourlyKey)) {
      assertThat(triggerAfterOneMinute(execution, createHourlyKey(3) + "late"))
          .containsExactly(createHourlyKey(3) + "late");
      assertThat(fixture.source.listRequestCount.get()).isOne();
    }
  }

  @Test
  void backfillOfSparseDirectoriesIsSlowerButEndsWithinInterval(@TempDir Path index)
      throws IOException {
    fixture = StreamFixture.ofDirectories(index);
    fixture.setOption("settleTime", "0 seconds");
    try (FakeStreamExecution execution = startAfterIngesting(2500, i -> createHourlyKey(57 * i))) {
      String late = createHourlyKey(57 * 2200) + ".late";
      assertThat(triggerAfterOneMinute(execution, late)).isEmpty();
      List<String> found = new ArrayList<>();
      for (int minute = 1; minute < 60; minute++) {
        found.addAll(triggerAfterOneMinute(execution));
      }
      assertThat(found).containsExactly(late);
    }
  }

  @Test
  void manyPatternsKeepOnlyTheirLatestDirectoriesActive(@TempDir Path index) throws IOException {
    fixture = StreamFixture.ofDirectories(index);
    fixture.setOption("settleTime", "0 seconds").setOption("useIncrementalListing", true);
    String layout = "device=%03d/day=%02d/f%d";
    try (FakeStreamExecution execution =
        startAfterIngesting(1600, i -> layout.formatted(i % 200, i / 200, 1))) {
      String[] recent = {
        layout.formatted(3, 7, 2), layout.formatted(4, 6, 2), layout.formatted(5, 8, 1)
      };
      String late = layout.formatted(6, 4, 2);
      fixture.addFiles(late);
      assertThat(triggerAfterOneMinute(execution, recent)).containsExactlyInAnyOrder(recent);
      fixture.clock.advanceTime(Duration.ofDays(1));
      assertThat(triggerAfterOneMinute(execution)).containsExactly(late);

      execution.stream.setWaiterCheck(() -> true);
      String awaited = layout.formatted(9, 2, 2);
      assertThat(triggerAfterOneMinute(execution, awaited)).containsExactly(awaited);
    }
  }

  @Test
  void onlyLoggedFilesOfAFileSinkCountAndNoneIsCleaned() throws IOException {
    fixture
        .setOption("cleanSource", "MOVE")
        .setOption("cleanSource.moveDestination", "mem://data/old")
        .setOption("cleanSource.retentionDuration", "0 days");
    fixture.addFiles("a b.json", "orphan.json", "c.json");
    fixture.writeFile(
        "_spark_metadata/0",
        "v1\n{\"path\":\"mem://data/in/a%20b.json\",\"size\":8,\"action\":\"add\"}");
    assertThat(fixture.runAvailableNow()).containsExactly("a b.json");
    fixture.writeFile(
        "_spark_metadata/1",
        "v1\n{\"path\":\"mem://data/in/c.json\",\"size\":6,\"action\":\"add\"}");
    assertThat(fixture.runAvailableNow()).containsExactly("c.json");
    assertThat(fixture.source.files.keySet()).allMatch(key -> key.startsWith("in/"));
  }

  @Test
  void timedTriggerWaitsForAllOfASlowListing() throws IOException {
    fixture.setOption("useIncrementalListing", false).executorFactory = Futures::createThreadPool;
    fixture.loadPath = "mem://data/in/{a,b}/";
    try (FakeStreamExecution execution = fixture.startStream()) {
      assertThat(execution.runTrigger()).isFalse();
      fixture.addFiles("a/1", "b/1");
      fixture.clock.advanceTime(Duration.ofMinutes(5));
      fixture.source.faults = (call, key) -> Clock.SYSTEM.sleep(key.equals("in/b") ? 1500 : 0);
      assertThat(execution.planBatch().orElseThrow()).hasSize(2);
    }
  }

  @Test
  void rejectsTableCreatedAfterStart() throws IOException {
    try (FakeStreamExecution execution = fixture.startStream()) {
      assertThat(execution.runTrigger()).isFalse();
      fixture.addFiles("_delta_log/0.json", "part-0.parquet");
      assertThatThrownBy(execution::runTrigger).hasMessageContaining("CF_USE_DELTA_FORMAT");
    }
  }
}
