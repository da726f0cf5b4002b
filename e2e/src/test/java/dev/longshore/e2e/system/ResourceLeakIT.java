package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.longshore.e2e.system.driver.DriverCommands;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A driver's resource usage does not grow with the number of batches and restarts. */
@Tag("long")
class ResourceLeakIT {
  private static final int RESTARTS = 200;
  private static final int BATCHES_PER_RUN = 50;
  private static final int RESTARTS_PER_SAMPLE = 20;

  @TempDir Path directory;

  private record ResourceUsage(
      long medianBatchMillis,
      int threads,
      int openFiles,
      long liveHeapMegabytes,
      int localFiles,
      long localKilobytes,
      int checkpointFiles) {}

  @Test
  void resourcesStayFlatOverTenThousandBatches() throws IOException {
    PipelineFixture pipeline =
        new PipelineFixture(directory, "noop").withOption("cloudFiles.maxFilesPerTrigger", "1");
    DriverLauncher launcher = new DriverLauncher(SparkRelease.MAIN, directory.resolve("machine"));
    // Spark's own history would otherwise grow for longer than this test runs.
    Stream.of("ui.retainedJobs", "ui.retainedStages", "sql.ui.retainedExecutions")
        .forEach(history -> launcher.withSetting("spark." + history, "50"));
    // Without Hadoop's native library, the default starts a dozen processes for each batch.
    launcher.withSetting("spark.hadoop.fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    launcher.withSetting(
        "spark.sql.streaming.checkpointFileManagerClass",
        "org.apache.spark.sql.execution.streaming.checkpointing.FileSystemBasedCheckpointFileManager");
    List<ResourceUsage> samples = new ArrayList<>();
    try (DriverProcess driver = launcher.startDriver()) {
      List<Long> batchMillis = new ArrayList<>();
      for (int run = 1; run <= RESTARTS; run++) {
        List<String> batches =
            driver.runCommand(pipeline.writeFiles(BATCHES_PER_RUN).createJob().runOnce());
        assertThat(batches).hasSize(BATCHES_PER_RUN).allMatch(b -> b.contains("InputRows\":2,"));
        for (JsonNode batch : JsonRows.parseRows(batches)) {
          batchMillis.add(batch.at("/durationMs/triggerExecution").longValue());
        }
        if (run % RESTARTS_PER_SAMPLE == 0) {
          samples.add(measureUsage(driver, pipeline, batchMillis));
          System.out.printf("After %d runs: %s%n", run, samples.getLast());
          batchMillis.clear();
        }
      }
    }

    // Each margin is below what one leak for each restart would add.
    ResourceUsage first = samples.get(0);
    ResourceUsage last = samples.getLast();
    assertThat(last.threads).isLessThan(first.threads + 40);
    assertThat(last.openFiles).isLessThan(first.openFiles + 40);
    assertThat(last.liveHeapMegabytes).isLessThan(first.liveHeapMegabytes + 40);
    assertThat(last.localFiles).isLessThan(first.localFiles + 40);
    assertThat(last.localKilobytes).isLessThan(first.localKilobytes + 100);
    assertThat(last.checkpointFiles).isLessThan(first.checkpointFiles + 80);
  }

  private ResourceUsage measureUsage(
      DriverProcess driver, PipelineFixture pipeline, List<Long> batchMillis) throws IOException {
    List<Path> local =
        LocalFiles.listFiles(directory.resolve("machine")).stream()
            .filter(f -> !f.endsWith("log"))
            .toList();
    return new ResourceUsage(
        batchMillis.stream().sorted().toList().get(batchMillis.size() / 2),
        driver.runCommand(DriverCommands.countThreads()),
        new File("/proc/" + driver.getPid() + "/fd").list().length,
        driver.runCommand(DriverCommands.measureLiveHeapBytes()) >> 20,
        local.size(),
        local.stream().mapToLong(file -> file.toFile().length()).sum() >> 10,
        LocalFiles.listFiles(pipeline.getCheckpointDirectory()).size());
  }
}
