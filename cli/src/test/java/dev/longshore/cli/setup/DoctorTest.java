package dev.longshore.cli.setup;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.core.discovery.ListingEstimate;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
  @TempDir Path directory;

  @Test
  void reportsAllFailedChecksInOneRun() throws IOException {
    Path file = TestTables.writeFile(directory.resolve("file"), "x");
    CommandResult run =
        runLongshore(
            "doctor",
            directory.resolve("absent"),
            "--writes",
            file,
            "-o",
            "cloudFiles.cleanSource=MOVE");
    assertThat(run.assertExitCode(ExitCode.CHECK_FAILED).out())
        .containsPattern("failed +list +The source .* does not exist")
        .containsPattern("failed +write")
        .containsPattern("failed +clean-up .*moveDestination");
  }

  @Test
  void validSettingsPassWithoutCreatingFiles() throws IOException {
    Path file = TestTables.writeFile(directory.resolve("in/a.json"), "{}");
    CommandResult run =
        runLongshore(
                "doctor",
                file.getParent(),
                "--writes",
                directory.resolve("table"),
                "-o",
                "cloudFiles.cleanSource=DELETE")
            .assertSuccess();
    assertThat(run.out())
        .contains("1 file (2 B)", file.toString(), "delete, 30 d 0 h after the commit");
    assertThat(TestTables.readAllFiles(directory)).containsOnlyKeys(file);
  }

  @Test
  void listingEstimateCountsActiveRangesAndBackfill() {
    assertThat(new ListingEstimate(2500, 1000).estimateCallsPerHour(60)).isEqualTo(180);
    assertThat(new ListingEstimate(100_000, 1000).estimateCallsPerHour(60)).isEqualTo(120 + 600);
    assertThat(new ListingEstimate(10_000_000, 1000).estimateCallsPerHour(60))
        .isEqualTo(120 + 10_000);
  }
}
