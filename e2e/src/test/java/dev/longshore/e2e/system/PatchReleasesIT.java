package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.e2e.system.driver.DriverCommands;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Reads every format on each patch release, because Spark changes its internals in patches. */
class PatchReleasesIT {
  @TempDir static Path sampleDirectory;
  private static FormatSamples samples;

  @TempDir Path directory;

  @BeforeAll
  static void writeSamples() throws IOException {
    samples = FormatSamples.writeTo(sampleDirectory);
  }

  @ParameterizedTest(name = "{0}")
  @FieldSource("dev.longshore.e2e.system.SparkRelease#SUPPORTED")
  void everyFormatReturnsExpectedRows(SparkRelease release) throws IOException {
    List<String> formats =
        FormatSamples.FORMATS.stream()
            .filter(format -> release.canReadAvro() || !format.equals("avro"))
            .toList();
    try (DriverProcess driver = new DriverLauncher(release, directory).startDriver()) {
      assertThat(driver.runCommand(DriverCommands.selectFirstColumn(samples.buildQuery(formats))))
          .containsExactlyInAnyOrderElementsOf(FormatSamples.listExpectedRows(formats));
      if (BuildOutputs.IS_LONG_RUN) {
        PipelineFixture pipeline = new PipelineFixture(directory, "json").writeFiles(1);
        driver.runCommand(pipeline.createJob().runAvailableNow());
        driver.runCommand(pipeline.writeFilesWithColumn("more", 1).createJob().runAvailableNow());
        pipeline.assertEachRowOnce(driver);
      }
    }
  }
}
