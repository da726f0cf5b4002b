package dev.longshore.core.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.store.Location;
import dev.longshore.core.testing.FakeStreamExecution;
import dev.longshore.core.testing.FaultInjector;
import dev.longshore.core.testing.StreamFixture;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NotificationsTest {
  private StreamFixture fixture;

  @BeforeEach
  void startWithANotificationInEffect(@TempDir Path index) throws IOException {
    fixture = StreamFixture.ofObjects(index).setOption("useNotifications", true);
    fixture.addFiles("existing");
    assertThat(fixture.runAvailableNow()).containsExactly("existing");
    fixture.addFiles("unannounced");
    fixture.clock.advanceTime(Duration.ofMinutes(6));
    assertThat(fixture.runAvailableNow()).containsExactly("unannounced");
    fixture.source.listRequestCount.set(0);
  }

  @Test
  void ordinaryRestartListsNothing() throws IOException {
    fixture.addFiles("a");
    assertThat(fixture.runAvailableNow()).containsExactly("a");
    assertThat(fixture.source.listRequestCount.get()).isZero();
    assertThat(fixture.queue.size()).isZero();
    assertThat(fixture.checkpointStore.files)
        .containsKey("ckpt/_notification_resources/" + fixture.readLedger().getId() + ".json");
  }

  @Test
  void deadLettersTriggerFullListing() throws IOException {
    fixture.addFiles("a");
    fixture.queue.deadLetterAll();
    assertThat(fixture.runAvailableNow()).containsExactly("a");
  }

  @Test
  void listsHourlyWhenDeadLetterCountIsUnavailable() throws IOException {
    fixture.queue.reportsDeadLetters = false;
    fixture.addFiles("a");
    fixture.queue.deadLetterAll();
    assertThat(fixture.runAvailableNow()).isEmpty();
    fixture.clock.advanceTime(Duration.ofHours(1));
    assertThat(fixture.runAvailableNow()).containsExactly("a");
  }

  @Test
  void downtimeBeyondRetentionTriggersFullListing() throws IOException {
    fixture.queue.retention = Duration.ofMinutes(10);
    fixture.addFiles("a");
    fixture.clock.advanceTime(Duration.ofMinutes(11));
    assertThat(fixture.runAvailableNow()).containsExactly("a");
  }

  @Test
  void lostEventIsFoundByTheDailyListing() throws IOException {
    fixture.source.putFile("in/a", "a");
    assertThat(fixture.runAvailableNow()).isEmpty();
    fixture.clock.advanceTime(Duration.ofDays(1));
    assertThat(fixture.runAvailableNow()).containsExactly("a");
    assertThat(fixture.readEntries())
        .last()
        .extracting(FileEntry::discoveryMode)
        .isEqualTo(FileEntry.DiscoveryMode.BACKFILL);
  }

  @Test
  void managedQueueAndRuleAreRepairedAndBackfilled() throws IOException {
    try (FakeStreamExecution execution = fixture.startStream()) {
      execution.runUntilIdle();
      fixture.queue.deleteQueue();
      fixture.addFiles("a");
      execution.runTrigger();
      execution.runUntilIdle();
      fixture.clock.advanceTime(Duration.ofMinutes(6));
      execution.runUntilIdle();
      fixture.queue.isAnnounced = false;
      fixture.addFiles("b");
      fixture.clock.advanceTime(Duration.ofMinutes(1));
      execution.runUntilIdle();
    }
    assertThat(fixture.getRows()).containsExactly("existing", "unannounced", "a", "b");
  }

  @Test
  void failsWhenNamedQueueOrItsNotificationIsMissing() {
    fixture.queue.isConfiguredByUser = true;
    fixture.queue.isAnnounced = false;
    assertThatThrownBy(fixture::runAvailableNow).hasMessageContaining("CF_NOTIFICATION_MISSING");
    fixture.queue.isAnnounced = true;
    fixture.queue.deleteQueue();
    assertThatThrownBy(fixture::runAvailableNow).hasMessageContaining("CF_QUEUE_NOT_FOUND");
  }

  @Test
  void sharedQueueRetainsForeignMessagesWithoutBlocking() throws IOException {
    fixture.queue.isConfiguredByUser = true;
    for (int i = 0; i < 50; i++) {
      fixture.queue.sendMessage(
          List.of(new FileEvent.Created(Location.parse("mem://data/other/" + i), 1, 0, "t")),
          false,
          0);
    }
    fixture.queue.sendMessage(List.of(), true, 0);
    fixture.addFiles("a", "_SUCCESS");
    try (FakeStreamExecution execution = fixture.startStream()) {
      execution.stream.enableAvailableNow();
      execution.runUntilIdle();
      assertThat(execution.stream.getMetrics())
          .containsEntry("numForeignMessages", 50L)
          .containsEntry("numJunkMessages", 1L);
    }
    assertThat(fixture.getRows()).contains("a");
    assertThat(fixture.queue.size()).isEqualTo(51);
  }

  @Test
  void availableNowToleratesEmptyResponsesAndIgnoresLaterMessages() throws IOException {
    IntStream.range(0, 100).forEach(i -> fixture.addFiles("queued" + i));
    AtomicInteger replies = new AtomicInteger();
    fixture.queue.emptyResponse = () -> replies.incrementAndGet() % 3 == 1;
    fixture.queue.faults = (call, key) -> fixture.addFiles("later" + replies.get());
    assertThat(fixture.runAvailableNow()).filteredOn(row -> row.startsWith("queued")).hasSize(100);
  }

  @Test
  void rewrittenRenamedAndMovedInFilesAreRead() throws IOException {
    fixture.setOption(
        "pathRewrites", "{\"far\": \"mem://data/x\", \"far/raw\": \"mem://data/in\"}");
    Stream.of("a", "b c", "d/1", "d/e/2")
        .forEach(name -> fixture.source.putFile("in/" + name, name));
    fixture.queue.sendMessage(
        List.of(
            new FileEvent.Created(Location.parse("mem://far/raw/a"), 1, 0, "t"),
            new FileEvent.LookupRequired(Location.parse("mem://data/in/b+c"), List.of("in/b c")),
            new FileEvent.DirectoryCreated(Location.parse("mem://data/in/d"))),
        false,
        0);
    assertThat(fixture.runAvailableNow()).containsExactlyInAnyOrder("a", "b c", "d/1", "d/e/2");
  }

  @Test
  void messageOfAnUnfinishedCopyIsKeptUntilTheFileHasContent() throws IOException {
    fixture.source.putFile("in/copy", "");
    fixture.queue.sendMessage(
        List.of(
            new FileEvent.LookupRequired(Location.parse("mem://data/in/copy"), List.of(), true)),
        false,
        0);
    assertThat(fixture.runAvailableNow()).isEmpty();
    assertThat(fixture.queue.size()).isOne();

    fixture.source.putFile("in/copy", "whole");
    fixture.clock.advanceTime(Duration.ofMinutes(2));
    assertThat(fixture.runAvailableNow()).containsExactly("whole");
    assertThat(fixture.queue.size()).isZero();
  }

  @Test
  void restartAfterAStopDuringTheLongPollListsNothing() throws IOException {
    fixture.executorFactory = Futures::createThreadPool;
    try (FakeStreamExecution execution = fixture.startStream()) {
      assertThat(execution.runTrigger()).isFalse();
      Thread query = Thread.currentThread();
      fixture.queue.faults =
          (call, key) -> {
            fixture.queue.faults = FaultInjector.NONE;
            query.interrupt();
            Clock.SYSTEM.sleep(200);
            fixture.addFiles("a");
          };
      assertThatThrownBy(execution::runTrigger).isInstanceOf(InterruptedIOException.class);
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(fixture.runAvailableNow()).containsExactly("a");
    assertThat(fixture.source.listRequestCount.get()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"3, 16", "10, 16", "10, 1"})
  void timedTriggerTakesAllThatIsQueued(int replySize, int parallelism) throws IOException {
    fixture.setOption("fetchParallelism", parallelism).executorFactory = Futures::createThreadPool;
    fixture.queue.maxMessagesPerResponse = replySize;
    try (FakeStreamExecution execution = fixture.startStream()) {
      assertThat(execution.runTrigger()).isFalse();
      IntStream.range(0, 50).forEach(i -> fixture.addFiles("file" + i));
      fixture.clock.advanceTime(Duration.ofMinutes(5));
      fixture.queue.faults = (call, key) -> Clock.SYSTEM.sleep(5);
      assertThat(execution.planBatch().orElseThrow()).hasSize(50);
    }
  }

  @Test
  void availableNowTerminatesWhileDeadLettersIncrease() throws IOException {
    fixture.queue.deadLetters++;
    fixture.source.faults =
        (call, key) -> {
          fixture.queue.deadLetters += fixture.queue.deadLetters < 20 ? 1 : 0;
          fixture.clock.advanceTime(Duration.ofMinutes(2));
        };
    assertThat(fixture.runAvailableNow()).isEmpty();
    assertThat(fixture.source.listRequestCount.get()).isOne();
  }
}
