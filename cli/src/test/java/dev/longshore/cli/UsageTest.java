package dev.longshore.cli;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.ChildProcess;
import dev.longshore.cli.testing.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Help, completion and usage errors. */
class UsageTest {
  @TempDir Path directory;

  static Stream<String> listCommands() {
    return Longshore.createCommandLine().getSubcommands().keySet().stream()
        .filter(name -> !name.equals("help"));
  }

  @ParameterizedTest
  @MethodSource("listCommands")
  void helpContainsExamplesOfCommand(String command) {
    String help = runLongshore(command, "--help").assertSuccess().out();
    assertThat(help.substring(help.indexOf("Examples:"))).contains("longshore " + command);
    parseExamples(help.substring(help.indexOf("Examples:")));
  }

  @Test
  void cloudExamplesParse() throws IOException {
    assertThat(parseExamples(Files.readString(CommandResult.ROOT.resolve("docs/command-line.md"))))
        .isPositive();
  }

  private static int parseExamples(String text) {
    List<String> examples =
        text.lines().filter(line -> line.strip().startsWith("longshore ")).toList();
    examples.forEach(example ->
        Longshore.createCommandLine()
            .setCaseInsensitiveEnumValuesAllowed(true)
            .parseArgs(DocExampleRunner.parseArguments(example)));
    return examples.size();
  }

  @Test
  void bashCompletesCommandsAndOptions() throws IOException {
    Path script =
        Files.writeString(
            directory.resolve("completion"), runLongshore("completion").assertSuccess().out());
    String complete =
        "source $0; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); COMP_LINE=\"$*\"; _complete_longshore; echo ${COMPREPLY[@]}";
    assertThat(
            ChildProcess.runCommand(directory, "bash", "-c", complete, script, "longshore", "veri")
                .out())
        .isEqualTo("verify\n");
    assertThat(
            ChildProcess.runCommand(
                    directory, "bash", "-c", complete, script, "longshore", "status", "--max")
                .out())
        .isEqualTo("--max-lag\n");
  }

  @Test
  void usageErrorsPrintAtMostTwoLines() {
    runLongshore().assertError(ExitCode.USAGE, "longshore --help");
    runLongshore("stauts", "x").assertError(ExitCode.USAGE, "Did you mean status?");
    runLongshore("status", directory, "--max-lag", "soon")
        .assertError(ExitCode.USAGE, "'soon' is not a duration");
    runLongshore("files", directory, "--since", "2025-13-01")
        .assertError(ExitCode.USAGE, "is not a timestamp");
    runLongshore("status", directory).assertError(ExitCode.FAILED, "contains no stream");
    runLongshore("status", "nowhere://x/y")
        .assertError(ExitCode.FAILED, "no file system for 'nowhere'");
    runLongshore("doctor", directory, "-o", "cloudFiles.cleanSorce=MOVE")
        .assertError(ExitCode.USAGE, "did you mean cloudFiles.cleanSource?");
  }

  @Test
  void rejectsUnknownOption() {
    runLongshore("doctor", directory, "-o", "schemaHints=id INT")
        .assertError(ExitCode.USAGE, "Did you mean cloudFiles.schemaHints?");
    runLongshore("doctor", directory, "-o", "delimeter=;")
        .assertError(ExitCode.USAGE, "did you mean");
    runLongshore(
            "doctor",
            directory,
            "-o",
            "avroSchema={}",
            "-o",
            "Header=true",
            "-o",
            "dfs.replication=1")
        .assertSuccess();
    runLongshore("doctor", directory, "-o", "mine=1", "-o", "cloudFiles.validateOptions=false")
        .assertSuccess();
  }

  @Test
  void rejectsEmptyArgument() {
    runLongshore("doctor", "").assertError(ExitCode.USAGE, "SOURCE is empty");
    runLongshore("doctor", directory, "--writes", "")
        .assertError(ExitCode.USAGE, "DIRECTORY is empty");
    runLongshore("notifications", "teardown", directory, "")
        .assertError(ExitCode.USAGE, "STREAM is empty");
  }

  @Test
  void verbosePrintsStackTrace() {
    assertThat(runLongshore("status", directory, "--verbose").err())
        .contains("at dev.longshore.cli");
  }
}
