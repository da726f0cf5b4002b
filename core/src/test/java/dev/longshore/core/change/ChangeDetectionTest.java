package dev.longshore.core.change;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.stream.AdminRequest;
import dev.longshore.core.testing.FakeStreamExecution;
import dev.longshore.core.testing.InMemoryDirectoryStore;
import dev.longshore.core.testing.StreamFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeDetectionTest {
  @TempDir Path index;
  private StreamFixture fixture;

  private void createFixture(String store) {
    fixture =
        store.equals("objects")
            ? StreamFixture.ofObjects(index)
            : StreamFixture.ofDirectories(index);
    if (store.equals("hdfs")) {
      getDirectories().hasChangeTimes = false;
      getDirectories().recordsChangeTime = false;
    }
  }

  private InMemoryDirectoryStore getDirectories() {
    return (InMemoryDirectoryStore) fixture.source;
  }

  /** Writes with a fixed modification time that lies far in the past. */
  private void writeBackdated(String content) {
    fixture.clock.sleep(1);
    fixture.source.putFile("in/a", content.getBytes(UTF_8), 1000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"local", "hdfs", "objects"})
  void grownOldFileStopsEveryRunUntilOptionIsSet(String store) throws IOException {
    createFixture(store);
    writeBackdated("half");
    fixture.runAvailableNow();
    writeBackdated("half and the rest");
    for (int run = 0; run < 2; run++) {
      assertThatThrownBy(fixture::runAvailableNow)
          .hasMessageContainingAll(
              "CF_FILE_GREW_AFTER_READ",
              "in/a grew from 4 to 17",
              "allowOverwrites",
              "true",
              "false");
    }
    assertThat(fixture.readStatus().lastError().file()).isEqualTo("mem://data/in/a");
    assertThat(fixture.setOption("allowOverwrites", false).runAvailableNow()).isEmpty();
    assertThat(fixture.setOption("allowOverwrites", true).runAvailableNow())
        .containsExactly("half and the rest");
  }

  @ParameterizedTest
  @ValueSource(strings = {"local", "objects"})
  void replacedContentOfSameSizeAndTimeStopsStream(String store) throws IOException {
    createFixture(store);
    writeBackdated("one");
    fixture.runAvailableNow();
    writeBackdated("two");
    assertThatThrownBy(fixture::runAvailableNow).hasMessageContaining("CF_FILE_CHANGED_AFTER_READ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"local", "hdfs", "objects"})
  void touchedFileIsComparedOnceAndDoesNotStopStream(String store) throws IOException {
    createFixture(store);
    writeBackdated("one");
    fixture.runAvailableNow();
    fixture.writeFile("a", "one");
    AtomicInteger readCount = new AtomicInteger();
    fixture.source.faults =
        (operation, key) -> readCount.addAndGet(operation.equals("open") ? 1 : 0);
    assertThat(fixture.runAvailableNow()).isEmpty();
    assertThat(fixture.runAvailableNow()).isEmpty();
    assertThat(readCount).hasValue(1);
    assertThat(fixture.readEntries())
        .singleElement()
        .matches(entry -> !entry.hasUnverifiedChange());
  }

  @Test
  void fileThatIsBeingCopiedBackDoesNotStopStream() throws IOException {
    createFixture("local");
    fixture.writeFile("a", "whole content");
    fixture.runAvailableNow();
    fixture.writeFile("a", "whole");
    fixture.clock.setTickListener(() -> {
      fixture.clock.setTickListener(() -> {});
      fixture.writeFile("a", "whole content");
    });
    assertThat(fixture.runAvailableNow()).isEmpty();
    assertThat(fixture.runAvailableNow()).isEmpty();
  }

  @Test
  void changeWithoutChecksumIsFlagged() throws IOException {
    createFixture("objects");
    fixture.recordsChecksums = false;
    fixture.writeFile("a", "one");
    fixture.runAvailableNow();
    fixture.writeFile("a", "two");
    assertThat(fixture.runAvailableNow()).isEmpty();
    assertThat(fixture.readEntries()).singleElement().matches(FileEntry::hasUnverifiedChange);
  }

  @Test
  void replacementThatOnlyChangeTimeShowsIsFlaggedAndNotCleaned() throws IOException {
    createFixture("local");
    fixture.recordsChecksums = false;
    writeBackdated("one");
    fixture.runAvailableNow();
    writeBackdated("two");
    fixture.clock.advanceTime(Duration.ofDays(9));
    fixture.setOption("cleanSource", "DELETE").setOption("cleanSource.retentionDuration", "8 days");
    assertThat(fixture.runAvailableNow()).isEmpty();
    assertThat(fixture.readEntries()).singleElement().matches(FileEntry::hasUnverifiedChange);
    assertThat(fixture.source.files).containsKey("in/a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"local", "objects"})
  void changeInLargeSourceIsFoundWithinBackfillInterval(String store) throws IOException {
    createFixture(store);
    IntStream.range(0, 30_000)
        .forEach(i -> fixture.source.putFile("in/f%05d".formatted(i), new byte[] {1}, 1000));
    try (FakeStreamExecution execution =
        fixture.setOption("backfillInterval", "1 minute").startStream()) {
      execution.runUntilIdle();
      fixture.source.putFile("in/f15000", new byte[] {1, 2}, 1000);
      assertThatThrownBy(
              () -> {
                for (int poll = 0; poll < 6; poll++) {
                  fixture.clock.advanceTime(Duration.ofSeconds(10));
                  execution.runTrigger();
                }
              })
          .hasMessageContaining("in/f15000 grew");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"local", "hdfs", "objects"})
  void reportedChangePersistsUntilPolicyReplacesIt(String store) throws IOException {
    createFixture(store);
    fixture.changePolicy = ChangePolicy.REPORT;
    writeBackdated("one");
    fixture.runAvailableNow();
    writeBackdated("corrected");
    fixture.addFiles("b");
    for (int run = 0; run < 2; run++) {
      try (FakeStreamExecution execution = fixture.startStream()) {
        execution.stream.enableAvailableNow();
        execution.runUntilIdle();
        assertThat(execution.stream.getChangedKeys()).containsExactly("in/a");
      }
    }
    assertThat(fixture.getRows()).containsExactly("one", "b");
    fixture.changePolicy = ChangePolicy.REPLACE;
    assertThat(fixture.runAvailableNow()).containsExactly("corrected");
    assertThat(fixture.runAvailableNow()).isEmpty();
    assertThat(fixture.readEntries())
        .extracting(FileEntry::hasReplacedEarlierRows)
        .containsExactly(false, false, true);
  }

  @Test
  void engineThatCannotRemoveRowsRejectsReplacement() throws IOException {
    createFixture("objects");
    fixture.addFiles("a");
    fixture.runAvailableNow();
    fixture.submitRequest(AdminRequest.Action.REPLACE, "a", false);
    assertThatThrownBy(fixture::runAvailableNow)
        .hasMessageContainingAll("CF_REPLACE_NOT_POSSIBLE", "in/a");
    assertThat(fixture.getRows()).containsExactly("a");
  }

  @Test
  void fileThatGrowsAfterMoveStopsStream() throws IOException {
    createFixture("local");
    fixture
        .setOption("cleanSource", "MOVE")
        .setOption("cleanSource.moveDestination", "mem://data/old")
        .setOption("cleanSource.retentionDuration", "0 days");
    writeBackdated("half");
    fixture.runAvailableNow();
    fixture.source.putFile("old/a", "half and the rest");
    assertThatThrownBy(fixture::runAvailableNow).hasMessageContaining("old/a grew from 4 to 17");
  }

  @ParameterizedTest
  @ValueSource(strings = {"local", "hdfs"})
  void backdatedFileSettlesBeforeItIsRead(String store) throws IOException {
    createFixture(store);
    writeBackdated("half");
    fixture.clock.setTickListener(() -> {
      fixture.clock.setTickListener(() -> {});
      writeBackdated("half and the rest");
    });
    fixture.runAvailableNow();
    fixture.runAvailableNow();
    assertThat(fixture.getRows()).containsExactly("half and the rest");
  }

  @Test
  void openFileIsDeferredUntilClosed() throws IOException {
    createFixture("hdfs");
    writeBackdated("half");
    getDirectories().openFiles.add("in/a");
    fixture.clock.advanceTime(Duration.ofHours(1));
    assertThat(fixture.runAvailableNow()).isEmpty();
    writeBackdated("half and the rest");
    getDirectories().openFiles.clear();
    assertThat(fixture.runAvailableNow()).containsExactly("half and the rest");
  }

  @Test
  @Tag("long")
  void availableNowReadsMoreUnsettledFilesThanCanBeDeferred() throws IOException {
    createFixture("hdfs");
    IntStream.range(0, 201_000)
        .forEach(i -> fixture.source.putFile("in/" + i, new byte[] {1}, 1000));
    assertThat(fixture.runAvailableNow().size()).isEqualTo(201_000);
  }
}
