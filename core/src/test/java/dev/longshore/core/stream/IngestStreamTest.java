package dev.longshore.core.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.testing.FakeStreamExecution;
import dev.longshore.core.testing.FaultInjector;
import dev.longshore.core.testing.StreamFixture;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IngestStreamTest {
  private StreamFixture fixture;

  @BeforeEach
  void createFixture(@TempDir Path index) {
    fixture = StreamFixture.ofDirectories(index);
  }

  @Test
  void batchEndsAtFirstLimitAndIncludesFileThatExceedsIt() throws IOException {
    fixture.setOption("maxFilesPerTrigger", 3).setOption("maxBytesPerTrigger", "10");
    fixture.addFiles("a", "b", "c", "d1234567", "e1234567", "f");
    fixture.runAvailableNow();
    assertThat(fixture.table.values())
        .containsExactly(List.of("a", "b", "c"), List.of("d1234567", "e1234567"), List.of("f"));
  }

  @Test
  void availableNowLeavesLaterFilesToNextRun() throws IOException {
    fixture.setOption("maxFilesPerTrigger", 1).addFiles("a", "b");
    try (FakeStreamExecution execution = fixture.startStream()) {
      execution.stream.enableAvailableNow();
      execution.runTrigger();
      assertThat(execution.stream.getMetrics())
          .containsEntry("numFilesOutstanding", 1L)
          .containsEntry("numBytesOutstanding", 1L);
      fixture.addFiles("c");
      execution.runUntilIdle();
    }
    assertThat(fixture.runAvailableNow()).containsExactly("c");
  }

  @Test
  void preExistingFilesStayExcludedAcrossInterruptedFirstListing() throws IOException {
    fixture.setOption("includeExistingFiles", false).addFiles("a/1", "b/2");
    fixture.source.faults =
        (call, key) -> {
          if (key.equals("in/b/")) {
            throw new IOException("Killed");
          }
        };
    assertThatThrownBy(fixture::runAvailableNow).hasMessage("Killed");
    fixture.source.faults = FaultInjector.NONE;
    fixture.clock.advanceTime(Duration.ofHours(1));
    fixture.addFiles("b/during");
    assertThat(fixture.setOption("includeExistingFiles", true).runAvailableNow())
        .containsExactly("b/during");
    fixture.source.putFile("in/a/old", "old".getBytes(UTF_8), 0);
    assertThat(fixture.runAvailableNow()).containsExactly("old");
  }

  @Test
  void emptyFileIsReadOnceItHasContent() throws IOException {
    fixture.writeFile("a", "");
    try (FakeStreamExecution execution = fixture.startStream()) {
      assertThat(execution.runTrigger()).isFalse();
      fixture.writeFile("a", "filled");
      execution.runUntilIdle();
    }
    assertThat(fixture.getRows()).containsExactly("filled");
  }

  @Test
  void skipExcludesMissingFileFromPlannedBatchAndRetryRegistersItAgain() throws IOException {
    fixture.addFiles("a", "poison");
    try (FakeStreamExecution execution = fixture.startStream()) {
      List<FileEntry> planned = execution.planBatch().orElseThrow();
      fixture.source.removeFile("in/poison");
      assertThatThrownBy(() -> execution.finishBatch(planned))
          .isInstanceOf(FileNotFoundException.class);
    }
    fixture.submitRequest(AdminRequest.Action.SKIP, "poi*", false);
    assertThat(fixture.runAvailableNow()).containsExactly("a");
    fixture.addFiles("poison");
    fixture.submitRequest(AdminRequest.Action.RETRY, "*", false);
    assertThat(fixture.runAvailableNow()).containsExactly("poison");
    fixture.submitRequest(AdminRequest.Action.RETRY, "mem://data/in/a", true);
    assertThat(fixture.runAvailableNow()).containsExactly("a");
  }

  @Test
  void changedLoadPathRepeatsNoFileAndAnotherBucketIsRejected() throws IOException {
    fixture.addFiles("x/a", "y/b");
    fixture.loadPath = "mem://data/in/x";
    assertThat(fixture.runAvailableNow()).containsExactly("x/a");
    fixture.loadPath = "mem://data/in";
    assertThat(fixture.runAvailableNow()).containsExactly("y/b");
    fixture.loadPath = "mem://elsewhere/in";
    assertThatThrownBy(fixture::startStream).hasMessageContaining("CF_BUCKET_MISMATCH");
  }

  @Test
  void offsetsWithoutTheirLedgerStopTheStreamEveryTime() throws IOException {
    fixture.addFiles("a");
    fixture.runAvailableNow();
    fixture.checkpointStore.files.keySet().removeIf(key -> key.contains("/log-"));
    assertThatThrownBy(fixture::startStream)
        .hasMessageContainingAll("CF_CHECKPOINT_MISMATCH", "newer than the ledger");
    fixture.checkpointStore.files.keySet().removeIf(key -> key.contains("/ledger/"));
    assertThatThrownBy(fixture::startStream).hasMessageContaining("without their ledger");
    assertThatThrownBy(fixture::startStream).hasMessageContaining("without their ledger");
  }

  @Test
  void deletedOffsetOfUncommittedBatchIsReplannedWithSameFiles() throws IOException {
    fixture.addFiles("a");
    try (FakeStreamExecution execution = fixture.startStream()) {
      execution.finishBatch(execution.planBatch().orElseThrow());
      fixture.checkpointStore.files.remove("ckpt/commits/0");
    }
    fixture.checkpointStore.files.remove("ckpt/offsets/0");
    fixture.addFiles("b");
    assertThat(fixture.runAvailableNow()).containsExactly("b");
  }

  @Test
  void removedOffsetsOfACommittedBatchStopTheStream() throws IOException {
    fixture.addFiles("a");
    fixture.runAvailableNow();
    fixture.checkpointStore.files.keySet().removeAll(List.of("ckpt/offsets/0", "ckpt/commits/0"));
    fixture.addFiles("b");
    assertThatThrownBy(fixture::runAvailableNow)
        .hasMessageContainingAll("CF_CHECKPOINT_MISMATCH", "older than the commits");
  }

  @Test
  void foreignCheckpointErrorNamesAdopt() {
    fixture.checkpointStore.putFile("ckpt/offsets/0", "v1\n{}\n{\"logOffset\":0}");
    assertThatThrownBy(fixture::startStream).hasMessageContaining("longshore adopt");
  }

  @Test
  void missingSourceFailsAvailableNowAndIsReportedByWaitingStream() throws IOException {
    assertThatThrownBy(fixture::runAvailableNow)
        .hasMessageContainingAll("CF_SOURCE_NOT_FOUND", "mem://data/in");
    try (FakeStreamExecution execution = fixture.startStream()) {
      assertThat(execution.runTrigger()).isFalse();
      assertThat(fixture.readStatus().isSourceMissing()).isTrue();
      fixture.addFiles("a");
      execution.runUntilIdle();
      assertThat(fixture.readStatus().isSourceMissing()).isFalse();
      assertThat(fixture.readStatus().lastError()).isNull();
    }
  }

  @Test
  void prefixThatCleanupEmptiedIsNotMissing(@TempDir Path index) throws IOException {
    fixture = StreamFixture.ofObjects(index);
    assertThatThrownBy(fixture::runAvailableNow).hasMessageContaining("CF_SOURCE_NOT_FOUND");
    fixture.addFiles("a");
    assertThat(fixture.runAvailableNow()).containsExactly("a");
    fixture.source.removeFile("in/a");
    assertThat(fixture.runAvailableNow()).isEmpty();
  }

  @Test
  void checkpointHoldsNoSecret() throws IOException {
    fixture.addFiles("a");
    fixture.options.put("fs.custom.login", "hunter2");
    fixture
        .setOption("connectionString", "hunter2")
        .setOption("privateKey", "hunter2")
        .setOption("settleTime", "2 seconds")
        .runAvailableNow();
    assertThat(
            StreamStatus.read(fixture.checkpointStore, fixture.sourceDirectory)
                .orElseThrow()
                .options())
        .containsOnlyKeys("cloudFiles.settleTime");
  }

  @Test
  void expiryOfLatestVersionDoesNotReregisterFile() throws IOException {
    fixture.setOption("allowOverwrites", true).setOption("maxFileAge", "14 days");
    fixture.writeFile("a", "first");
    assertThat(fixture.runAvailableNow()).containsExactly("first");
    fixture.clock.advanceTime(Duration.ofDays(10));
    fixture.writeFile("a", "second");
    assertThat(fixture.runAvailableNow()).containsExactly("second");
    for (int run = 0; run < 3; run++) {
      fixture.clock.advanceTime(Duration.ofDays(10));
      assertThat(fixture.runAvailableNow()).isEmpty();
    }
    assertThat(fixture.readEntries()).isEmpty();
  }
}
