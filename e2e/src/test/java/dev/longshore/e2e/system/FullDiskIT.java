package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.longshore.e2e.system.driver.DriverCommandException;
import dev.longshore.e2e.system.driver.StreamingJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses a small tmpfs, mounted in the driver's private mount namespace. */
@Tag("long")
class FullDiskIT {
  private static final int PAGE_SIZE = 4096;

  @TempDir Path directory;

  /** Each additional free page moves the failure to a later write. */
  @Test
  void fullCheckpointDiskStopsTheStreamAtAnyWriteAndLosesNothing() throws IOException {
    PipelineFixture pipeline = new PipelineFixture(directory, "json").writeFiles(1);
    DriverLauncher launcher = new DriverLauncher(SparkRelease.MAIN, directory.resolve("machine"));
    try (DriverProcess driver = startWithSmallDisk(launcher, pipeline.getCheckpointDirectory())) {
      driver.runCommand(pipeline.createJob().runAvailableNow());
      assertThat(
              countFailuresUntilSpaceSuffices(driver, pipeline, pipeline.getCheckpointDirectory()))
          .isGreaterThan(5);
    }
  }

  @Test
  void fullIndexDiskStopsTheStreamAndLosesNothing() throws IOException {
    PipelineFixture pipeline = new PipelineFixture(directory, "json").writeFiles(1);
    DriverLauncher launcher = new DriverLauncher(SparkRelease.MAIN, directory.resolve("machine"));
    try (DriverProcess driver = startWithSmallDisk(launcher, launcher.getIndexDirectory())) {
      assertThat(countFailuresUntilSpaceSuffices(driver, pipeline, launcher.getIndexDirectory()))
          .isPositive();
    }
  }

  private static DriverProcess startWithSmallDisk(DriverLauncher launcher, Path disk)
      throws IOException {
    String mount = "mount -t tmpfs -o size=2m tmpfs \"$0\" && exec \"$@\"";
    Files.createDirectories(disk);
    return launcher
        .withWrapperCommand("unshare", "-Urm", "sh", "-c", mount, disk.toString())
        .startDriver();
  }

  private static int countFailuresUntilSpaceSuffices(
      DriverProcess driver, PipelineFixture pipeline, Path disk) throws IOException {
    Path fillerFile = Path.of("/proc/" + driver.getPid() + "/root" + disk, "ballast");
    for (int freePages = 0; ; freePages++) {
      long freeBytes = fillerFile.getParent().toFile().getUsableSpace();
      Files.write(fillerFile, new byte[Math.toIntExact(freeBytes - (long) freePages * PAGE_SIZE)]);
      StreamingJob job = pipeline.writeFilesWithColumn("c%03d".formatted(freePages), 1).createJob();
      DriverCommandException failure =
          catchThrowableOfType(
              DriverCommandException.class, () -> driver.runCommand(job.runAvailableNow()));
      Files.delete(fillerFile);
      driver.runCommand(job.runAvailableNow());
      pipeline.assertEachRowOnce(driver);
      if (failure == null) {
        return freePages;
      }
      System.out.printf("With %d pages free: %s%n", freePages, failure.getMessage());
      assertThat(failure).hasMessageContaining("No space left on device");
    }
  }
}
