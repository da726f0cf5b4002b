package dev.longshore.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.cli.ingest.IngestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class JobSpecParserTest {
  @TempDir Path directory;

  @Test
  void environmentValuesStayText() throws IOException {
    String secret = "a$1\\ #: ${OTHER}\n--watch";
    String text =
        """
        jobs:
          a:
            source: "@in"
            table: ${ROOT}/t
            options:
              cloudFiles.awsSecretKey: ${SECRET}
              nullValue: $${SECRET}
              comment: 010
        """;
    JobFile file = JobFile.read(Files.writeString(directory.resolve("jobs.yaml"), text));

    JobSpec job =
        new JobSpecParser(
                CommandSpec.forAnnotatedObject(new IngestCommand()),
                file.defaults(),
                Map.of("SECRET", secret, "ROOT", "/lake"))
            .parseJob("a", file.jobs().get("a"));

    assertThat(job.toArguments())
        .containsExactly(
            "--option=cloudFiles.awsSecretKey=" + secret,
            "--option=nullValue=${SECRET}",
            "--option=comment=010",
            "--",
            "@in",
            "/lake/t");
  }

  @ParameterizedTest
  @CsvSource({"/t/{x}, ..", "/t/{x}, _checkpoint", "/t/{x}, a\\b", "{x}/t, s3:", "db.{x}, other.t"})
  void valueCannotSelectAnotherLocation(String table, String value) {
    JobSpec job = new JobSpec("a", "/in/{x}", table, List.of());

    assertThatThrownBy(() -> job.validateValues(Map.of("x", value)))
        .hasMessageContaining("is not a valid value of {x}");
  }

  @Test
  void jobsCannotConfigureOneBucketDifferently() {
    JobConflicts conflicts = new JobConflicts();
    registerLoad(conflicts, "a", "s3://one/a", "key1");
    registerLoad(conflicts, "b", "s3://one/b", "key1");
    registerLoad(conflicts, "c", "s3://two/c", "key2");

    assertThatThrownBy(() -> registerLoad(conflicts, "d", "s3a://one/d", "key2"))
        .hasMessageContaining("The job a also uses s3://one")
        .hasMessageNotContaining("key1");
  }

  private void registerLoad(JobConflicts conflicts, String name, String source, String secret) {
    JobSpec load =
        new JobSpec(
            name, source, directory + "/" + name, List.of("--conf=fs.s3a.secret.key=" + secret));
    conflicts.registerLoad(
        load, CommandLine.populateCommand(new IngestCommand(), load.toArguments()));
  }
}
