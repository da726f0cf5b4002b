package dev.longshore.core.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.Futures;
import dev.longshore.core.batch.Failure;
import dev.longshore.core.batch.SplitReport;
import dev.longshore.core.batch.TaskReport;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.stream.IngestStream;
import dev.longshore.core.stream.StreamConfig;
import dev.longshore.core.stream.StreamOffset;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.zip.CRC32C;

/**
 * Drives a stream as Spark does: offset log, tasks, sink, commit log, and replay after a restart.
 */
public final class FakeStreamExecution implements Closeable {
  public final IngestStream stream;

  /** Sees the entries of each batch as it is planned. */
  public BiConsumer<Long, List<FileEntry>> onPlan = (batch, entries) -> {};

  /** False simulates a query that stops reading early, as with a limit. */
  public boolean readsToTheEnd = true;

  /** True simulates a {@code foreachBatch} function that catches the error of its write. */
  public boolean sinkCatchesErrors;

  private final StreamFixture fixture;
  private final String checkpoint;
  private long batch;

  FakeStreamExecution(StreamFixture fixture) throws IOException {
    this.fixture = fixture;
    checkpoint = fixture.sourceDirectory.getParent().getParent().key();
    fixture.checkpointStore.files.computeIfAbsent(
        checkpoint + "metadata",
        key ->
            new InMemoryFileStore.StoredFile(
                new FileInfo(key, 0, fixture.clock.getMillis(), ""), new byte[0]));
    while (fixture.checkpointStore.files.containsKey(checkpoint + "commits/" + batch)) {
      batch++;
    }
    stream =
        new IngestStream(
            new StreamConfig(
                fixture.loadPath,
                fixture.sourceDirectory,
                Options.of(fixture.options),
                fixture,
                ZoneOffset.UTC,
                2,
                fixture.indexRoot,
                fixture.clock,
                fixture.executorFactory,
                fixture.changePolicy));
  }

  public void runUntilIdle() throws IOException {
    for (int batches = 0; runTrigger(); batches++) {
      assertThat(batches).as("batches in one run").isLessThan(10_000);
    }
  }

  /** Returns whether a batch ran. */
  public boolean runTrigger() throws IOException {
    Optional<List<FileEntry>> files = planBatch();
    if (files.isPresent()) {
      finishBatch(files.get());
    }
    return files.isPresent();
  }

  public Optional<List<FileEntry>> planBatch() throws IOException {
    StreamOffset start = readOffset(batch - 1);
    if (readOffset(batch) == null) {
      Optional<StreamOffset> end = stream.findNextBatchEnd(start);
      if (end.isEmpty()) {
        return Optional.empty();
      }
      createLogFile("offsets/", "v1\n{}\n" + end.get().toJson());
    }
    List<FileEntry> files = stream.planBatch(start, readOffset(batch));
    onPlan.accept(batch, files);
    return Optional.of(files);
  }

  public void finishBatch(List<FileEntry> files) throws IOException {
    if (fixture.table.ceilingKey(batch) == null) {
      writeBatch(files);
    }
    createLogFile("commits/", "v1\n{}");
    batch++;
  }

  private void createLogFile(String directory, String content) throws IOException {
    if (!fixture.checkpointStore.createFile(
        checkpoint + directory + batch, content.getBytes(UTF_8))) {
      throw new IOException("Another driver wrote " + directory + batch);
    }
  }

  /** Reads the files in up to two tasks, then writes all their rows in one sink transaction. */
  private void writeBatch(List<FileEntry> files) throws IOException {
    String scanId = UUID.randomUUID().toString();
    List<List<FileEntry>> tasks =
        files.isEmpty() ? List.of(files) : Futures.partitionList(files, (files.size() + 1) / 2);
    List<String> rows = new ArrayList<>();
    for (int index = 0; index < tasks.size(); index++) {
      List<SplitReport> splits = new ArrayList<>();
      try {
        for (FileEntry entry : tasks.get(index)) {
          splits.add(readFile(entry, rows));
        }
      } catch (IOException e) {
        writeReport(
            new TaskReport(
                scanId, index, tasks.size(), batch, false, splits, Failure.ofStoreError(e)));
        if (!sinkCatchesErrors) {
          throw e;
        }

        return;
      }
      writeReport(new TaskReport(scanId, index, tasks.size(), batch, readsToTheEnd, splits, null));
    }
    fixture.checkpointStore.faults.beforeRequest("sink", "");
    fixture.table.putIfAbsent(batch, rows);
    fixture.checkpointStore.faults.afterRequest("sink", "");
  }

  private void writeReport(TaskReport report) throws IOException {
    stream
        .createReportWriter(readOffset(batch - 1), readOffset(batch))
        .write(fixture.checkpointStore, report);
  }

  private SplitReport readFile(FileEntry entry, List<String> rows) throws IOException {
    fixture.source.faults.beforeRequest("open", entry.file().key());
    InMemoryFileStore.StoredFile stored = fixture.source.files.get(entry.file().key());
    if (stored == null && fixture.options.containsKey("ignoreMissingFiles")) {
      return new SplitReport(
          entry.sequenceNumber(),
          SplitReport.Outcome.SKIPPED_MISSING,
          null,
          ReadStatistics.NO_ROWS);
    } else if (stored == null) {
      throw new FileNotFoundException(entry.file().key());
    }
    rows.add(stored.getText());
    CRC32C checksum = new CRC32C();
    checksum.update(stored.content());
    return new SplitReport(
        entry.sequenceNumber(),
        SplitReport.Outcome.READ,
        stored.info().isSameVersion(entry.file()) ? null : stored.info(),
        new ReadStatistics(1, 0, fixture.recordsChecksums ? (int) checksum.getValue() : null));
  }

  private StreamOffset readOffset(long number) {
    InMemoryFileStore.StoredFile log =
        fixture.checkpointStore.files.get(checkpoint + "offsets/" + number);
    return log == null ? null : StreamOffset.parse(log.getText().lines().toList().get(2));
  }

  public long getMetric(String name) {
    return stream.getMetrics().get(name);
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
