package dev.longshore.core.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.Futures;
import dev.longshore.core.feed.FeedDirectory;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.ledger.LedgerReader;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.FeedService;
import dev.longshore.core.testing.FakeStreamExecution;
import dev.longshore.core.testing.FaultInjector;
import dev.longshore.core.testing.FeedFixture;
import dev.longshore.core.testing.InMemoryFileStore;
import dev.longshore.core.testing.StreamFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams on a shared feed, which runs a round whenever time passes. */
class FeedTest {
  private StreamFixture fixture;
  private FeedFixture feedConfig;
  private FeedService feed;
  private boolean isInRound;

  @BeforeEach
  void createFixtures(@TempDir Path indexRoot) {
    fixture = StreamFixture.ofObjects(indexRoot);
    feedConfig = new FeedFixture(fixture);
    feedConfig.setStreamOptions();
    fixture.clock.setBackgroundTask(this::runRound);
  }

  private void runRound() {
    if (feed != null && !isInRound) {
      isInRound = true;
      Futures.callUnchecked(() -> {
        feed.runRound();
        return true;
      });
      isInRound = false;
    }
  }

  private void startFeed() throws IOException {
    feed = feedConfig.startFeed();
    runRound();
  }

  @AfterEach
  void stopFeed() throws IOException {
    if (feed != null) {
      feed.close();
      feed = null;
    }
  }

  private long getListCallCount() throws IOException {
    return fixture.readStatus().metrics().get("numListCalls");
  }

  private void pollTwice(FakeStreamExecution execution) throws IOException {
    execution.runUntilIdle();
    execution.runUntilIdle();
  }

  private void startFeedAndJoin() throws IOException {
    fixture.addFiles("old");
    startFeed();
    assertThat(fixture.runAvailableNow()).containsExactly("old");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachStreamFollowsItsOwnPathWithoutListing(boolean usesNotifications) throws IOException {
    feedConfig.options.put("cloudFiles.useNotifications", "" + usesNotifications);
    fixture.addFiles("a/1", "b/1");
    startFeed();
    fixture.clock.advanceTime(Duration.ofMinutes(6));

    for (int run = 1; run <= 3; run++) {
      for (String name : List.of("a", "b")) {
        fixture.loadPath = "mem://data/in/" + name;
        fixture.sourceDirectory = Location.parse("mem://state/" + name + "/sources/0");
        fixture.table.clear();

        assertThat(fixture.runAvailableNow()).containsExactly(name + "/" + run);
        assertThat(getListCallCount() > 0).isEqualTo(run == 1);
      }
      fixture.addFiles("a/" + (run + 1), "b/" + (run + 1), "c/" + run);
    }

    assertThat(fixture.readEntries())
        .extracting(FileEntry::discoveryMode)
        .containsExactly(DiscoveryMode.LISTING, DiscoveryMode.FEED, DiscoveryMode.FEED);
    assertThat(fixture.feedStore.files).containsKey("data/feed-head");
  }

  @Test
  void streamSendsNoListRequestEvenAfterTheFeedRestarts() throws IOException {
    startFeedAndJoin();
    stopFeed();
    fixture.addFiles("new");
    startFeed();
    List<String> streamRequests = new ArrayList<>();
    FaultInjector recorder = (operation, _) -> streamRequests.add(isInRound ? "feed" : operation);
    fixture.source.faults = recorder;
    fixture.feedStore.faults = recorder;

    assertThat(fixture.runAvailableNow()).containsExactly("new");
    assertThat(streamRequests).contains("read").doesNotContain("list");
  }

  @Test
  void streamListsWhileTheFeedIsDownAndThenReturnsToIt() throws IOException {
    startFeedAndJoin();
    try (FakeStreamExecution execution = fixture.startStream()) {
      pollTwice(execution);
      stopFeed();
      fixture.addFiles("down");
      fixture.clock.advanceTime(Duration.ofSeconds(31));
      pollTwice(execution);
      assertThat(fixture.getRows()).containsExactly("old", "down");
      assertThat(execution.getMetric("isFollowingFeed")).isZero();

      startFeed();
      pollTwice(execution);
      long listCallCount = execution.getMetric("numListCalls");
      fixture.addFiles("up");
      pollTwice(execution);

      assertThat(fixture.getRows()).containsExactly("old", "down", "up");
      assertThat(execution.getMetric("numListCalls")).isEqualTo(listCallCount);
      assertThat(execution.getMetric("isFollowingFeed")).isOne();
    }
  }

  @Test
  void streamListsIfTheFeedKeepsRestartingWithoutFinishingARound() throws IOException {
    startFeedAndJoin();
    stopFeed();
    fixture.addFiles("new");
    try (FakeStreamExecution execution = fixture.startStream()) {
      for (int restart = 0; restart < 16; restart++) {
        fixture.clock.advanceTime(Duration.ofSeconds(20));
        feedConfig.startFeed().close();
        pollTwice(execution);
      }
    }

    assertThat(fixture.getRows()).containsExactly("old", "new");
  }

  @Test
  void availableNowDoesNotTrustARecentHeartbeat() throws IOException {
    startFeedAndJoin();
    stopFeed();
    fixture.addFiles("new");

    assertThat(fixture.runAvailableNow()).containsExactly("new");
  }

  @ParameterizedTest
  @ValueSource(strings = {"data/", "data/feed-head", "data/segments/", "data/sources/"})
  void streamListsOnceIfPartOfTheFeedWasLost(String prefix) throws IOException {
    startFeedAndJoin();
    fixture.addFiles("new");
    runRound();
    stopFeed();
    fixture.feedStore.files.keySet().removeIf(key -> key.startsWith(prefix));
    startFeed();

    assertThat(fixture.runAvailableNow()).containsExactly("new");
    fixture.addFiles("later");
    assertThat(fixture.runAvailableNow()).containsExactly("later");
    assertThat(getListCallCount()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"missing", "damaged", "denied"})
  void streamListsIfTheFeedIsUnreadable(String problem) throws IOException {
    fixture.addFiles("a");
    if (problem.equals("damaged")) {
      fixture.feedStore.putFile("data/feed-head", "not a head");
    } else if (problem.equals("denied")) {
      fixture.feedStore.faults =
          (_, _) -> {
            throw new IOException("Access denied");
          };
    }

    assertThat(fixture.runAvailableNow()).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource({
    "mem://data/in/other, in/x, '', '', x/1, 0",
    "mem://data/in, in/_staging, '', '', _staging/1, 0",
    "mem://data/in, in/*/.raw/*, '', '', x/.raw/1, 0",
    "mem://data/in, in/lost+found, '', '', lost+found/1, 0",
    "mem://data/in, in, ignoredPathSegmentRegex, ^x, _1, 0",
    "mem://data/in, in, pathGlobFilter, *.tmp, 1.tmp, 1",
    "mem://data/in, in/x.tmp, '', '', x.tmp/1, 1",
    "mem://data/in, in/_day=1, '', '', _day=1/1, 1",
    "mem://data/, in, modifiedAfter, 2020-01-01T00:00:00, 1, 1"
  })
  void streamGetsFilesThatDefaultFiltersWouldOmit(
      String source, String path, String option, String value, String name, long isFollowing)
      throws IOException {
    feedConfig.source = source;
    fixture.loadPath = "mem://data/" + path;
    if (!option.isEmpty()) {
      fixture.options.put(option, value);
    }
    startFeed();
    try (FakeStreamExecution execution = fixture.startStream()) {
      pollTwice(execution);
      fixture.addFiles(name, "y/skipped.part");
      pollTwice(execution);

      assertThat(fixture.getRows()).containsExactly(name);
      assertThat(execution.getMetric("isFollowingFeed")).isEqualTo(isFollowing);
    }
  }

  @Test
  void fileSinkThatStartsLaterIsReadFromItsLog() throws IOException {
    fixture.loadPath = "mem://data/in/sink";
    startFeed();
    try (FakeStreamExecution execution = fixture.startStream()) {
      pollTwice(execution);
      fixture.writeFile("sink/_spark_metadata/0", "v1\n{\"path\":\"mem://data/in/sink/ok\"}");
      fixture.addFiles("sink/ok", "sink/uncommitted");
      pollTwice(execution);
    }

    assertThat(fixture.runAvailableNow()).isEmpty();
    assertThat(fixture.getRows()).containsExactly("sink/ok");
  }

  @Test
  void changedFileStopsTheStreamUntilAnOptionDecides() throws IOException {
    startFeedAndJoin();
    fixture.writeFile("old", "old and more");

    assertThatThrownBy(fixture::runAvailableNow).hasMessageContaining("CF_FILE_GREW_AFTER_READ");
    fixture.setOption("allowOverwrites", false);
    assertThat(fixture.runAvailableNow()).isEmpty();
    fixture.setOption("allowOverwrites", true);
    assertThat(fixture.runAvailableNow()).containsExactly("old and more");
  }

  @Test
  void fileThatWasAbsentAtTheFirstListingIsPublishedAgain() throws IOException {
    FileInfo first = fixture.writeFile("again", "again");
    startFeed();
    fixture.source.removeFile(first.key());
    fixture.addFiles("other");
    fixture.runAvailableNow();
    FileInfo second =
        new FileInfo(first.key(), first.size(), fixture.clock.getMillis(), first.versionTag());
    fixture.source.files.put(
        first.key(), new InMemoryFileStore.StoredFile(second, "again".getBytes()));

    assertThat(fixture.runAvailableNow()).containsExactly("again");
  }

  @Test
  void ledgerHoldsOnlyRecentEntriesAndExistingFiles() throws IOException {
    startFeedAndJoin();
    for (int day = 0; day < 30; day++) {
      fixture.addFiles("day-" + day);
      assertThat(fixture.runAvailableNow()).containsExactly("day-" + day);
      fixture.source.removeFile("in/day-" + day);
      fixture.clock.advanceTime(Duration.ofDays(1));
    }

    List<String> keys = new ArrayList<>();
    LedgerReader.read(fixture.feedStore, FeedService.getLedgerDirectory(FeedFixture.LOCATION))
        .orElseThrow()
        .forEach(entry -> keys.add(entry.file().key()));
    assertThat(keys).contains("in/old").doesNotHaveDuplicates().hasSizeLessThanOrEqualTo(10);
    assertThat(getListCallCount()).isZero();
  }

  @Test
  @Tag("long")
  void streamThatIsAWholeRingBehindListsOnce() throws IOException {
    startFeedAndJoin();
    fixture.addFiles("overwritten in the ring");
    for (int i = 0; i < FeedDirectory.SLOT_COUNT + 10; i++) {
      fixture.writeFile("busy", "version " + i);
      runRound();
    }
    fixture.source.removeFile("in/busy");

    assertThat(fixture.runAvailableNow()).containsExactly("overwritten in the ring");
    assertThat(fixture.feedStore.files.subMap("data/segments/", "data/segments0"))
        .hasSize(FeedDirectory.SLOT_COUNT);
  }

  @Test
  void feedInsideTheSourceIsNeitherPublishedNorRead() throws IOException {
    feedConfig.location = Location.parse("mem://data/in/feed/");
    feedConfig.setStreamOptions();
    startFeedAndJoin();
    fixture.addFiles("new");

    assertThat(fixture.runAvailableNow()).containsExactly("new");
    assertThat(feed.getMetrics()).containsEntry("numFilesPublished", 2L);
  }

  @Test
  void feedAndCheckpointCannotShareADirectory() throws IOException {
    startFeedAndJoin();
    stopFeed();
    feedConfig.location = Location.parse("mem://state/ckpt/");
    assertThatThrownBy(this::startFeed).hasMessageContaining("is a stream's checkpoint");

    fixture.sourceDirectory = FeedService.getLedgerDirectory(FeedFixture.LOCATION);
    assertThatThrownBy(fixture::startStream).hasMessageContaining("is a shared feed");
  }

  @Test
  void feedRejectsWhatWouldWithholdFiles() {
    feedConfig.source = "mem://data/in/*.json";
    assertThatThrownBy(this::startFeed).hasMessageContaining("must be a directory");

    feedConfig.source = "mem://data/in";
    feedConfig.options.put("pathGlobFilter", "*.json");
    assertThatThrownBy(this::startFeed).hasMessageContaining("does not take pathGlobFilter");
  }
}
