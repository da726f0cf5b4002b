package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.longshore.e2e.system.driver.DriverCommands;
import dev.longshore.e2e.system.driver.StreamingJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class ConcurrentDriversIT {
  private static final String IN_USE = "CF_METADATA_FILE_CONCURRENTLY_USED";

  @TempDir Path directory;

  @Test
  void secondDriverOnTheSameMachineIsRejected() throws IOException {
    PipelineFixture pipeline = new PipelineFixture(directory, "delta").writeFiles(2);
    DriverLauncher launcher = new DriverLauncher(SparkRelease.MAIN, directory.resolve("machine"));
    try (DriverProcess first = launcher.startDriver();
        DriverProcess second = launcher.startDriver()) {
      first.submitCommand(pipeline.createJob().runContinuously());
      awaitAllProcessed(first);

      assertThatThrownBy(() -> second.runCommand(pipeline.createJob().runAvailableNow()))
          .hasMessageContaining(IN_USE);

      pipeline.writeFiles(2);
      awaitAllProcessed(first);
      pipeline.assertEachRowOnce(first);
    }
  }

  /** Each takeover happens during a backlog, while the other driver is writing batches. */
  @Test
  void driverOnAnotherMachineTakesOverAndNoRowIsLostOrRepeated() throws IOException {
    PipelineFixture pipeline =
        new PipelineFixture(directory, "delta").withOption("cloudFiles.maxFilesPerTrigger", "2");
    try (DriverProcess one =
            new DriverLauncher(SparkRelease.MAIN, directory.resolve("one")).startDriver();
        DriverProcess other =
            new DriverLauncher(SparkRelease.MAIN, directory.resolve("other")).startDriver()) {
      List<DriverProcess> drivers = new ArrayList<>(List.of(one, other));
      for (int round = 0; round < 8; round++) {
        StreamingJob job = pipeline.writeFiles(1).createJob();
        Future<List<String>> fencedQuery = drivers.get(0).submitCommand(job.runContinuously());
        awaitAllProcessed(drivers.get(0));
        pipeline.writeFiles(8);
        Future<List<String>> newQuery = drivers.get(1).submitCommand(job.runAvailableNow());

        assertThatThrownBy(() -> DriverProcess.awaitResult(fencedQuery))
            .satisfies(ConcurrentDriversIT::assertConflict);
        // The fenced driver's last batch can still conflict with the new driver.
        Optional.ofNullable(catchThrowable(() -> DriverProcess.awaitResult(newQuery)))
            .ifPresent(ConcurrentDriversIT::assertConflict);
        drivers.get(1).runCommand(job.runAvailableNow());
        pipeline.assertEachRowOnce(drivers.get(1));
        Collections.reverse(drivers);
      }
    }
  }

  /** The ledger, Spark's log or Delta's log detects the conflict, whichever is written next. */
  private static void assertConflict(Throwable failure) {
    System.out.println(failure.getMessage());
    assertThat(failure.getMessage()).containsAnyOf(IN_USE, "CONCURRENT", "concurrently");
  }

  private static void awaitAllProcessed(DriverProcess driver) {
    DriverProcess.awaitWithTimeout()
        .until(() -> driver.runCommand(DriverCommands.processAllAvailable(1)));
  }
}
