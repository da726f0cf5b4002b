package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.e2e.system.driver.DriverCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class IndexRebuildIT {
  @TempDir Path directory;

  @Test
  void missingCorruptOrStaleIndexIsRebuilt() throws IOException {
    PipelineFixture pipeline = new PipelineFixture(directory, "json").writeFiles(1);
    DriverLauncher launcher = new DriverLauncher(SparkRelease.MAIN, directory.resolve("machine"));
    Path index = launcher.getIndexDirectory();
    Path stale = directory.resolve("stale");
    try (DriverProcess driver = launcher.startDriver()) {
      driver.runCommand(pipeline.createJob().runAvailableNow());
      driver.runCommand(pipeline.writeFilesToPersistIndex().createJob().runAvailableNow());
      LocalFiles.copyDirectory(index, stale);

      LocalFiles.deleteDirectory(index);
      assertResumes(driver, pipeline);

      LocalFiles.deleteDirectory(index);
      LocalFiles.copyDirectory(stale, index);
      assertResumes(driver, pipeline);

      for (Path table : listSstFiles(index)) {
        byte[] content = Files.readAllBytes(table);
        Files.write(table, Arrays.copyOf(content, content.length / 2));
      }
      assertResumes(driver, pipeline);

      String count =
          "SELECT count(*) FROM cloud_files_state('" + pipeline.getCheckpointDirectory() + "')";
      assertThat(driver.runCommand(DriverCommands.selectFirstColumn(count)))
          .containsExactly(
              Integer.toString(LocalFiles.listFiles(pipeline.getSourceDirectory()).size()));
    }
  }

  private static List<Path> listSstFiles(Path index) throws IOException {
    List<Path> tables =
        LocalFiles.listFiles(index).stream()
            .filter(file -> file.toString().endsWith(".sst"))
            .toList();
    assertThat(tables).isNotEmpty();
    return tables;
  }

  private static void assertResumes(DriverProcess driver, PipelineFixture pipeline)
      throws IOException {
    driver.runCommand(pipeline.writeFiles(1).createJob().runAvailableNow());
    pipeline.assertEachRowOnce(driver);
  }
}
