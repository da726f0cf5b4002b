package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.e2e.system.driver.DriverCommands;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class SparkUpgradeIT {
  @TempDir Path directory;

  /** The local index is reused, so each RocksDB version opens the files of another. */
  @Test
  void checkpointResumesOnEachNewerSparkAndBackOnTheOldest() throws IOException {
    PipelineFixture pipeline = new PipelineFixture(directory, "json");
    List<SparkRelease> releases = new ArrayList<>(SparkRelease.LATEST_PATCHES);
    releases.add(releases.get(0));
    for (int i = 0; i < releases.size(); i++) {
      pipeline.writeFilesWithColumn("step" + i, 2);
      try (DriverProcess driver =
          new DriverLauncher(releases.get(i), directory.resolve("machine")).startDriver()) {
        driver.runCommand(pipeline.createJob().runAvailableNow());
        if (i == 0) {
          driver.runCommand(pipeline.writeFilesToPersistIndex().createJob().runAvailableNow());
        }
        pipeline.assertEachRowOnce(driver);
        assertThat(driver.readLog()).doesNotContain("Rebuilding the index");
      }
    }
  }

  /**
   * Before releasing a new format, copy this test's output into {@link
   * CheckpointFixture#STORED_CHECKPOINTS}.
   */
  @Test
  void recordedCheckpointResumes() throws IOException {
    Path checkpoint = BuildOutputs.ROOT.resolve("e2e/target/saved-checkpoint");
    CheckpointFixture stream = new CheckpointFixture(directory);
    DriverLauncher launcher =
        stream.configureMount(new DriverLauncher(SparkRelease.MAIN, directory));
    try (DriverProcess driver =
        launcher.withSetting("spark.sql.streaming.minBatchesToRetain", "2").startDriver()) {
      stream.recordCheckpoint(driver, checkpoint);
      stream.assertResumes(driver, checkpoint);
    }
  }

  @Test
  void unsupportedSparkFailsWithVersionErrorOnlyForCloudFiles() throws IOException {
    PipelineFixture pipeline = new PipelineFixture(directory, "json").writeFiles(1);
    try (DriverProcess driver =
        new DriverLauncher(SparkRelease.UNSUPPORTED, directory.resolve("machine")).startDriver()) {
      assertThatThrownBy(() -> driver.runCommand(pipeline.createJob().runAvailableNow()))
          .hasMessageContaining(
              "Longshore does not run on Spark 3.4. Use Apache Spark 3.5 to 4.3.");
      assertThat(
              driver.runCommand(
                  DriverCommands.runSql(
                      "SELECT * FROM json.`" + pipeline.getSourceDirectory() + "`")))
          .containsExactlyInAnyOrderElementsOf(pipeline.getExpectedRows());
    }
  }
}
