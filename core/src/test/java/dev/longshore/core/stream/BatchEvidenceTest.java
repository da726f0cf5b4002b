package dev.longshore.core.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.testing.FakeStreamExecution;
import dev.longshore.core.testing.FaultInjector;
import dev.longshore.core.testing.InMemoryFileStore;
import dev.longshore.core.testing.StreamFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchEvidenceTest {
  private StreamFixture fixture;

  @BeforeEach
  void createFixture(@TempDir Path index) {
    fixture = StreamFixture.ofDirectories(index);
  }

  private void enableCleanup(String mode) {
    fixture
        .setOption("cleanSource", mode)
        .setOption("cleanSource.moveDestination", "mem://data/old")
        .setOption("cleanSource.retentionDuration", "8 days");
  }

  private void failReadsOf(String failingKey) {
    fixture.source.faults =
        (operation, key) -> {
          if (operation.equals("open") && key.equals(failingKey)) {
            throw new IOException("Cannot read " + key);
          }
        };
  }

  @ParameterizedTest
  @ValueSource(strings = {"MOVE", "DELETE"})
  void caughtFailureStopsStreamAndLeavesWholeBatchPending(String mode) throws IOException {
    enableCleanup(mode);
    fixture.addFiles("a", "b", "c", "d");
    failReadsOf("in/d");
    try (FakeStreamExecution execution = fixture.startStream()) {
      execution.sinkCatchesErrors = true;
      execution.runTrigger();
      fixture.clock.advanceTime(Duration.ofDays(9));
      assertThatThrownBy(execution::runTrigger)
          .hasMessageContainingAll("CF_SINK_CAUGHT_ERROR", "4 files", "Cannot read in/d");
    }
    assertThat(fixture.readEntries())
        .hasSize(4)
        .allMatch(entry -> entry.state() == IngestionState.WAITING);
    assertThat(fixture.source.files).containsOnlyKeys("in/a", "in/b", "in/c", "in/d");
    assertThat(fixture.readStatus().lastError().errorClass()).isEqualTo("CF_SINK_CAUGHT_ERROR");

    fixture.source.faults = FaultInjector.NONE;
    assertThat(fixture.runAvailableNow()).containsExactlyInAnyOrder("a", "b", "c", "d");
    assertThat(fixture.readStatus().lastError()).isNull();
  }

  @Test
  void caughtFailureIsFoundAfterCrashBeforeLedgerRecordsCommit() throws IOException {
    fixture.addFiles("a", "b");
    failReadsOf("in/b");
    Map<String, InMemoryFileStore.StoredFile> atCrash = new HashMap<>();
    assertThatThrownBy(
            () -> {
              try (FakeStreamExecution execution = fixture.startStream()) {
                execution.sinkCatchesErrors = true;
                execution.runTrigger();
                atCrash.putAll(fixture.checkpointStore.files);
              }
            })
        .hasMessageContaining("CF_SINK_CAUGHT_ERROR");
    fixture.checkpointStore.files.clear();
    fixture.checkpointStore.files.putAll(atCrash);
    fixture.source.faults = FaultInjector.NONE;

    assertThat(readSnapshotEntries())
        .extracting(FileEntry::state)
        .containsExactly(IngestionState.WAITING, IngestionState.WAITING);
    assertThat(fixture.runAvailableNow()).containsExactlyInAnyOrder("a", "b");
  }

  private List<FileEntry> readSnapshotEntries() throws IOException {
    List<FileEntry> entries = new ArrayList<>();
    CheckpointSnapshot.read(fixture.checkpointStore, fixture.sourceDirectory)
        .orElseThrow()
        .forEach(entries::add);
    return entries;
  }

  @ParameterizedTest
  @ValueSource(strings = {"MOVE", "DELETE"})
  void batchThatSinkDropsStaysPendingAndIsNotCleaned(String mode) throws IOException {
    enableCleanup(mode);
    fixture.table.put(0L, List.of("from a deleted checkpoint"));
    fixture.addFiles("a");
    assertThatThrownBy(fixture::runAvailableNow)
        .hasMessageContainingAll("CF_SINK_DROPPED_BATCH", "in/a");
    fixture.clock.advanceTime(Duration.ofDays(9));
    assertThat(fixture.runAvailableNow()).containsExactly("a");
    assertThat(fixture.source.files).containsKey("in/a");
  }

  @Test
  void partialReadLeavesFilesUnreadAndNeverCleansThem() throws IOException {
    enableCleanup("DELETE");
    fixture.addFiles("a");
    try (FakeStreamExecution execution = fixture.startStream()) {
      execution.readsToTheEnd = false;
      execution.runUntilIdle();
    }
    fixture.clock.advanceTime(Duration.ofDays(9));
    assertThat(fixture.runAvailableNow()).isEmpty();
    assertThat(fixture.readEntries())
        .extracting(FileEntry::state)
        .containsExactly(IngestionState.UNREAD);
    assertThat(fixture.source.files).containsKey("in/a");
  }

  @Test
  void commitRecordsStatisticsAndDeletesReports() throws IOException {
    fixture.addFiles("123456789");
    try (FakeStreamExecution execution = fixture.startStream()) {
      execution.runTrigger();
      // The standard check value of CRC-32C.
      ReadStatistics expected = new ReadStatistics(1, 0, 0xE3069283);
      assertThat(readSnapshotEntries()).extracting(FileEntry::statistics).containsExactly(expected);
      execution.stream.recordCommits();
      assertThat(fixture.readEntries()).extracting(FileEntry::statistics).containsExactly(expected);
      assertThat(execution.getMetric("numRowsRead")).isOne();
    }
    assertThat(fixture.checkpointStore.files.keySet()).noneMatch(key -> key.contains("/reports/"));
  }

  @Test
  void skipOfFileThatSinkAlreadyHoldsDoesNotCauseDuplicate() throws IOException {
    fixture.addFiles("a", "b");
    try (FakeStreamExecution execution = fixture.startStream()) {
      execution.runTrigger();
      fixture.checkpointStore.files.remove("ckpt/commits/0");
    }
    fixture.submitRequest(AdminRequest.Action.SKIP, "a", false);
    assertThat(fixture.runAvailableNow()).isEmpty();
    fixture.submitRequest(AdminRequest.Action.RETRY, "a", false);
    assertThat(fixture.runAvailableNow()).isEmpty();
    assertThat(fixture.readEntries()).allMatch(entry -> entry.state() == IngestionState.INGESTED);
  }

  @Test
  void retriedFileIsReadAlthoughSinkHoldsItsBatchWithoutIt() throws IOException {
    fixture.addFiles("a");
    fixture.checkpointStore.faults =
        (operation, key) -> {
          if (operation.equals("sink")) {
            throw new IOException("Sink failed");
          }
        };
    assertThatThrownBy(fixture::runAvailableNow).hasMessage("Sink failed");
    fixture.checkpointStore.faults = FaultInjector.NONE;
    fixture.submitRequest(AdminRequest.Action.SKIP, "a", false);
    try (FakeStreamExecution execution = fixture.startStream()) {
      execution.runTrigger();
      fixture.checkpointStore.files.remove("ckpt/commits/0");
    }
    fixture.submitRequest(AdminRequest.Action.RETRY, "a", false);
    assertThat(fixture.runAvailableNow()).containsExactly("a");
  }

  @Test
  void newFileAtPathOfMissingFileIsRead() throws IOException {
    fixture.options.put("ignoreMissingFiles", "true");
    fixture.addFiles("a");
    try (FakeStreamExecution execution = fixture.startStream()) {
      List<FileEntry> planned = execution.planBatch().orElseThrow();
      fixture.source.removeFile("in/a");
      execution.finishBatch(planned);
    }
    fixture.writeFile("a", "another file");
    assertThat(fixture.runAvailableNow()).containsExactly("another file");
  }
}
