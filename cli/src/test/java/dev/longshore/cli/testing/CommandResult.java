package dev.longshore.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.cli.Longshore;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.core.Futures;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The exit code and output of a command. */
public record CommandResult(int exitCode, String out, String err) {
  public static final Path ROOT = Path.of(System.getProperty("longshore.root"));

  /** Runs the command in this JVM; commands that need Spark use the shared session. */
  public static CommandResult runLongshore(Object... arguments) {
    if (arguments.length > 0 && arguments[0].equals("recover")) {
      TestTables.getSparkSession();
    }
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code =
        Longshore.runCommand(
            new PrintWriter(out),
            new PrintWriter(err),
            Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    return new CommandResult(code, out.toString(), err.toString());
  }

  public CommandResult assertExitCode(int expected) {
    assertThat(exitCode).as("the exit code after %s%s", out, err).isEqualTo(expected);
    return this;
  }

  public CommandResult assertSuccess() {
    return assertExitCode(ExitCode.OK);
  }

  /**
   * Asserts the exit code, and an error of at most two lines that contains {@code
   * expectedFragments}.
   */
  public void assertError(int expected, String... expectedFragments) {
    assertThat(assertExitCode(expected).err).contains(expectedFragments);
    assertThat(err.lines()).hasSizeBetween(1, 2);
  }

  public JsonNode parseJson() {
    return Futures.callUnchecked(() -> new ObjectMapper().readTree(out));
  }
}
