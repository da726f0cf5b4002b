package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.e2e.system.driver.DriverCommands;
import dev.longshore.e2e.system.driver.StreamFactory;
import dev.longshore.e2e.system.driver.StreamingJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A stream whose checkpoint can be kept in the tests. A checkpoint names files by their whole path,
 * so they are reached through a mount that has the same name on every machine.
 */
final class CheckpointFixture {
  /** One immutable directory for each checkpoint format that was released. */
  static final Path STORED_CHECKPOINTS = BuildOutputs.ROOT.resolve("e2e/src/test/checkpoints");

  /** At one file per batch, enough for the ledger to have a snapshot, a part and a log. */
  private static final int FILE_COUNT = 34;

  private final Path directory;

  CheckpointFixture(Path driverDirectory) {
    directory = driverDirectory.resolve("saved");
  }

  DriverLauncher configureMount(DriverLauncher launcher) {
    return launcher.withSetting(
        "spark.hadoop.fs.viewfs.mounttable.saved.link./stream", directory.toUri().toString());
  }

  /**
   * Runs the stream from an empty checkpoint, and leaves its last batch uncommitted, as a crash
   * would.
   */
  void recordCheckpoint(DriverProcess driver, Path target) throws IOException {
    PipelineFixture pipeline = createEmptyPipeline();
    driver.runCommand(createJob(pipeline.writeFiles(FILE_COUNT - 1)).runAvailableNow());
    driver.runCommand(createJob(pipeline.writeFilesWithColumn("more", 1)).runAvailableNow());
    Files.delete(pipeline.getCheckpointDirectory().resolve("commits/" + (FILE_COUNT - 1)));
    assertThat(pipeline.getCheckpointDirectory().resolve("sources/0/ledger"))
        .isDirectoryContaining("glob:**/part-*");
    for (Path file : LocalFiles.listFiles(pipeline.getCheckpointDirectory())) {
      if (file.toString().endsWith(".crc")) {
        Files.delete(file);
      }
    }
    LocalFiles.deleteDirectory(target);
    LocalFiles.copyDirectory(pipeline.getCheckpointDirectory(), target);
  }

  /** Only the uncommitted file and a new one are read, under the stored schema and no other. */
  void assertResumes(DriverProcess driver, Path checkpoint) throws IOException {
    // Each batch has one file, and the last batch is uncommitted.
    int committedFileCount =
        LocalFiles.listFiles(checkpoint.resolve("offsets")).stream()
            .mapToInt(file -> Integer.parseInt(file.getFileName().toString()))
            .max()
            .orElseThrow();
    PipelineFixture pipeline =
        createEmptyPipeline().writeFiles(committedFileCount).writeFilesWithColumn("more", 2);
    LocalFiles.copyDirectory(checkpoint, pipeline.getCheckpointDirectory());
    List<String> rows = pipeline.getExpectedRows();

    driver.runCommand(createJob(pipeline).runOnce());

    // This table lacks the earlier batches, which a reader of its log would miss.
    String query = "SELECT value FROM text.`" + pipeline.getTableDirectory() + "/part-*`";
    JsonRows.assertSameRows(
        driver.runCommand(DriverCommands.selectFirstColumn(query)),
        rows.subList(rows.size() - 4, rows.size()));
    assertThat(LocalFiles.listFiles(pipeline.getCheckpointDirectory().resolve("_schemas")))
        .hasSize(2);
  }

  private PipelineFixture createEmptyPipeline() throws IOException {
    LocalFiles.deleteDirectory(directory);
    return new PipelineFixture(directory, "json");
  }

  private static StreamingJob createJob(PipelineFixture pipeline) {
    return pipeline.createJobFor(
        StreamFactory.of(
            "viewfs://saved/stream/source",
            Map.of(
                "cloudFiles.format", "json",
                "cloudFiles.settleTime", "0 seconds",
                "cloudFiles.schemaLocation", "viewfs://saved/stream/checkpoint",
                "cloudFiles.maxFilesPerTrigger", "1")));
  }
}
