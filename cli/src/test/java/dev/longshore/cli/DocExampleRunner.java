package dev.longshore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.testing.ChildProcess;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.TestTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs the {@code console} blocks of a documentation page, with {@code /data} mapped to a test
 * directory. Output must match, except for times and "..." wildcards.
 */
final class DocExampleRunner {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(console|sql|yaml)\n(.*?)^```");
  private static final Pattern TIMES =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:]+Z|(\\d+ min )?[\\d.]+ s\\b");
  private static final Pattern ARGUMENT = Pattern.compile("(?:'[^']*'|[^ '])+");
  private static final String SAMPLES = CommandResult.ROOT + "/samples/";

  private final Path data;
  private final Matcher blocks;
  private int lastExitCode;
  private boolean usesLauncher;

  /** Covers the section from {@code heading} to the next heading of the same level. */
  DocExampleRunner(String page, String heading, Path data) throws IOException {
    String text = Files.readString(CommandResult.ROOT.resolve("docs").resolve(page));
    int end = text.indexOf("\n" + heading.split(" ", 2)[0] + " ", text.indexOf(heading));
    blocks = BLOCK.matcher(text.substring(text.indexOf(heading), end < 0 ? text.length() : end));
    this.data = data;
  }

  /** Runs each command through {@code bin/longshore} instead of in this JVM. */
  DocExampleRunner useLauncher() {
    usesLauncher = true;
    return this;
  }

  void runNextBlock() throws IOException {
    assertThat(blocks.find()).as("the page has another example").isTrue();
    runBlock();
  }

  void runRemainingBlocks() throws IOException {
    runNextBlock();
    while (blocks.find()) {
      runBlock();
    }
  }

  private void runBlock() throws IOException {
    String block = blocks.group(2).replace("/data/", data + "/");
    if (blocks.group(1).equals("sql")) {
      TestTables.getSparkSession().sql(block);
      return;
    } else if (blocks.group(1).equals("yaml")) {
      Files.writeString(data.resolve("jobs.yaml"), block.replace(" samples/", " " + SAMPLES));
      return;
    }
    for (String step : block.substring(2).split("(?m)^\\$ ", -1)) {
      String[] parts = step.split("\n", 2);
      CommandResult run = runCommand(parts[0].replace(" samples/", " " + SAMPLES));
      String expectedPattern =
          Stream.of(maskTimes(parts[1]).split("\\.\\.\\.", -1))
              .map(Pattern::quote)
              .collect(Collectors.joining(".*"));
      assertThat(maskTimes(run.out() + run.err())).as(parts[0]).matches("(?s)" + expectedPattern);
      lastExitCode = run.exitCode();
    }
  }

  private CommandResult runCommand(String command) throws IOException {
    if (command.equals("echo $?")) {
      return new CommandResult(0, lastExitCode + "\n", "");
    }
    if (usesLauncher && command.startsWith("longshore ")) {
      return ChildProcess.runCommand(data, "bash", "-c", CommandResult.ROOT + "/bin/" + command);
    }
    return command.startsWith("longshore ")
        ? CommandResult.runLongshore((Object[]) parseArguments(command))
        : ChildProcess.runCommand(data, "bash", "-c", command).assertSuccess();
  }

  /** Splits the arguments after the command name, at spaces outside single quotes. */
  static String[] parseArguments(String command) {
    return ARGUMENT
        .matcher(command.strip())
        .results()
        .skip(1)
        .map(word -> word.group().replace("'", ""))
        .toArray(String[]::new);
  }

  private static String maskTimes(String text) {
    return TIMES.matcher(text).replaceAll("TIME");
  }
}
