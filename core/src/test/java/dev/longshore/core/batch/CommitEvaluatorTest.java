package dev.longshore.core.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.ledger.BinaryDecoder;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.store.FileInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CommitEvaluatorTest {
  private static final Failure FAILURE = new Failure("CF_FILE_CORRUPT", "message", "mem://data/1");
  private static final FileInfo OTHER_VERSION = new FileInfo("1", 9, 9, "");

  private final Map<BatchAttempt, List<TaskReport>> reports = new HashMap<>();

  private static SplitReport createSplit(long sequenceNumber, long rowCount) {
    return new SplitReport(
        sequenceNumber, SplitReport.Outcome.READ, null, new ReadStatistics(rowCount, 1, 7));
  }

  private void addReport(long epoch, TaskReport report) {
    reports
        .computeIfAbsent(new BatchAttempt(0, 2, epoch), attempt -> new ArrayList<>())
        .add(
            TaskReportCodec.decodeReport(
                new BinaryDecoder(TaskReportCodec.encodeReport(report).toBytes())));
  }

  private void addCompleteScan(long epoch, long stageId, SplitReport... splits) {
    addReport(epoch, new TaskReport("scan", 0, 1, stageId, true, List.of(splits), null));
  }

  private void addFailure(long epoch, long stageId) {
    addReport(epoch, new TaskReport("scan", 0, 1, stageId, false, List.of(), FAILURE));
  }

  private List<FileEntry> evaluateEntries() {
    return evaluateEntries(entry -> entry);
  }

  private List<FileEntry> evaluateEntries(UnaryOperator<FileEntry> customizer) {
    List<FileEntry> entries =
        LongStream.of(1, 2)
            .mapToObj(n ->
                FileEntry.of(
                        new FileInfo("" + n, 1, 1, ""),
                        DiscoveryMode.LISTING,
                        1,
                        IngestionState.PROCESSING)
                    .toBuilder()
                    .sequenceNumber(n)
                    .build())
            .map(customizer)
            .toList();
    CommitEvaluator evaluator = new CommitEvaluator(0, 2, 5, reports);
    entries.forEach(evaluator::addEntry);
    return entries.stream().map(evaluator.getCommit().toOverlay()).toList();
  }

  private void assertStates(IngestionState... expected) {
    assertThat(evaluateEntries()).extracting(FileEntry::state).containsExactly(expected);
  }

  @Test
  void sumsSplitsOnceAcrossRepeatedExecutions() {
    for (long stageId : new long[] {1, 2}) {
      addReport(1, new TaskReport("scan", 0, 2, stageId, true, List.of(createSplit(1, 10)), null));
      addReport(
          1,
          new TaskReport(
              "scan", 1, 2, stageId, true, List.of(createSplit(1, 5), createSplit(2, 3)), null));
    }
    assertThat(evaluateEntries())
        .extracting(FileEntry::statistics)
        .containsExactly(new ReadStatistics(15, 2, null), new ReadStatistics(3, 1, 7));
  }

  @Test
  void prunedFileIsUnreadWithNoRows() {
    addCompleteScan(1, 1, createSplit(1, 10));
    assertStates(IngestionState.INGESTED, IngestionState.UNREAD);
    assertThat(evaluateEntries().get(1).statistics()).isEqualTo(ReadStatistics.NO_ROWS);
  }

  @Test
  void scanWithUnreportedTaskIngestsNoFile() {
    addReport(1, new TaskReport("scan", 0, 2, 1, true, List.of(createSplit(1, 10)), null));
    assertStates(IngestionState.UNREAD, IngestionState.UNREAD);
    assertThat(evaluateEntries().getFirst().statistics()).isNull();
  }

  @Test
  void retriedTaskResolvesFailure() {
    addFailure(1, 1);
    addCompleteScan(1, 1, createSplit(1, 1), createSplit(2, 1));
    assertStates(IngestionState.INGESTED, IngestionState.INGESTED);
  }

  @Test
  void earlierCountAndLaterPartialReadDoNotResolveFailedWrite() {
    addCompleteScan(1, 1, createSplit(1, 1), createSplit(2, 1));
    addFailure(1, 2);
    addReport(1, new TaskReport("scan", 0, 1, 3, false, List.of(createSplit(1, 1)), null));
    assertStates(IngestionState.WAITING, IngestionState.WAITING);
  }

  @Test
  void replayThatSinkSkipsUsesReportsOfEarlierRun() {
    addFailure(1, 1);
    addCompleteScan(2, 1, createSplit(1, 1), createSplit(2, 1));
    addReport(3, TaskReport.empty());
    assertStates(IngestionState.INGESTED, IngestionState.INGESTED);
  }

  @Test
  void acceptedBatchWithoutScanHasUnknownRowCounts() {
    addReport(1, TaskReport.empty());
    assertThat(evaluateEntries())
        .allMatch(entry -> entry.state() == IngestionState.UNREAD && entry.statistics() == null);
  }

  @Test
  void runsThatReadDifferentVersionsFlagTheFile() {
    addCompleteScan(1, 1, createSplit(1, 1), createSplit(2, 1));
    addCompleteScan(
        2,
        1,
        new SplitReport(1, SplitReport.Outcome.READ, OTHER_VERSION, ReadStatistics.NO_ROWS),
        createSplit(2, 1));
    assertThat(evaluateEntries())
        .extracting(FileEntry::hasUnverifiedChange)
        .containsExactly(true, false);
    assertThat(evaluateEntries().getFirst().file()).isEqualTo(OTHER_VERSION);
  }

  @Test
  void openBatchOfFormat1KeepsEvidenceInItsEntries() {
    assertThat(
            evaluateEntries(
                entry -> entry.toBuilder().wasFullyRead(entry.sequenceNumber() == 1).build()))
        .extracting(FileEntry::state)
        .containsExactly(IngestionState.INGESTED, IngestionState.UNREAD);
  }

  @Test
  void failureOmitsMessagesOfOtherLibraries() {
    Failure failure =
        Failure.of(
            new RuntimeException("job failed", new IllegalStateException("password=hunter2")), "");
    assertThat(failure.toString()).contains("IllegalStateException").doesNotContain("hunter2");
  }
}
