package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.testing.ServerProcess;
import dev.longshore.e2e.system.driver.WriterMatrixJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files of pyarrow, pandas, DuckDB and fastavro, read through the bundle. */
class WriterMatrixIT {
  @TempDir Path directory;

  static List<SparkRelease> listReleases() {
    return BuildOutputs.IS_LONG_RUN ? SparkRelease.LATEST_PATCHES : List.of(SparkRelease.MAIN);
  }

  @ParameterizedTest
  @MethodSource("listReleases")
  void readReturnsWrittenValuesForEveryTypeEncodingAndCodec(SparkRelease release)
      throws IOException {
    runMatrixScript("write");
    List<String> command =
        new ArrayList<>(
            release.buildJavaCommand(
                List.of(BuildOutputs.BUNDLE, BuildOutputs.getApplicationJar())));
    command.addAll(
        List.of("-Duser.timezone=UTC", WriterMatrixJob.class.getName(), directory.toString()));
    ProcessBuilder job = new ProcessBuilder(command).directory(directory.toFile());
    job.environment().putAll(release.getEnvironment());

    Processes.runToCompletion(job);

    assertThat(runMatrixScript("check")).isEmpty();
  }

  private String runMatrixScript(String command) throws IOException {
    return Processes.runToCompletion(
        new ProcessBuilder(
            ServerProcess.getToolPath("pydata/bin/python"),
            BuildOutputs.ROOT.resolve("e2e/src/test/python/writer_matrix.py").toString(),
            command,
            directory.toString()));
  }
}
