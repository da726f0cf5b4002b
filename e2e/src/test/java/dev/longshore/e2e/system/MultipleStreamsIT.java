package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.e2e.system.driver.DriverCommandException;
import dev.longshore.e2e.system.driver.DriverCommands;
import dev.longshore.e2e.system.driver.StreamingJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class MultipleStreamsIT {
  @TempDir static Path driverDirectory;
  private static DriverProcess driver;

  @TempDir Path directory;

  @BeforeAll
  static void startDriver() throws IOException {
    driver = new DriverLauncher(SparkRelease.MAIN, driverDirectory).startDriver();
  }

  @AfterAll
  static void stopDriver() throws IOException {
    driver.close();
  }

  @Test
  void twoSourcesInOneQueryEvolveAndResumeIndependently() throws IOException {
    PipelineFixture left = new PipelineFixture(directory.resolve("left"), "json").writeFiles(3);
    PipelineFixture right = new PipelineFixture(directory.resolve("right"), "json").writeFiles(1);
    left.withOption("cloudFiles.maxFilesPerTrigger", "2");
    StreamingJob job = left.createJobFor(left.createStream().union(right.createStream()));
    driver.runCommand(job.runAvailableNow());
    right.writeFilesWithColumn("a", 1);
    driver.runCommand(job.runAvailableNow());
    left.writeFilesWithColumn("b", 3);
    right.writeFilesWithColumn("c", 1);
    driver.runCommand(job.runAvailableNow());

    JsonRows.assertSameRows(
        driver.runCommand(job.readTable()),
        Stream.concat(left.getExpectedRows().stream(), right.getExpectedRows().stream()).toList());
    String state = "SELECT count(*) FROM cloud_files_state('%s') GROUP BY source_id";
    assertThat(
            driver.runCommand(
                DriverCommands.selectFirstColumn(state.formatted(left.getCheckpointDirectory()))))
        .containsExactlyInAnyOrder("6", "3");
  }

  @Test
  void twoQueriesInOneSessionShareSourceAndSchemaLocation() throws IOException {
    PipelineFixture pipeline = new PipelineFixture(directory, "json").writeFiles(2);
    StreamingJob second =
        new StreamingJob(
            pipeline.createStream(), "json", directory + "/table2", directory + "/checkpoint2");
    List<StreamingJob> jobs = List.of(pipeline.createJob(), second);
    List<Future<List<String>>> queries =
        jobs.stream().map(j -> driver.submitCommand(j.runContinuously())).toList();
    for (String column : List.of("a", "b", "c")) {
      pipeline.writeFilesWithColumn(column, 2);
      // A query that restarts for the new column fails the wait, which is then tried again.
      DriverProcess.awaitWithTimeout()
          .ignoreException(DriverCommandException.class)
          .until(() ->
              queries.stream().anyMatch(Future::isDone)
                  || driver.runCommand(DriverCommands.processAllAvailable(2)));
    }
    driver.runCommand(DriverCommands.stopQueries());
    queries.forEach(DriverProcess::awaitResult);

    for (StreamingJob job : jobs) {
      JsonRows.assertSameRows(driver.runCommand(job.readTable()), pipeline.getExpectedRows());
    }
  }
}
