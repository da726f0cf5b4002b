package dev.longshore.cli;

import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.console.FailureDescription;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.Subcommand;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Prints usage errors and exceptions in at most two lines. */
final class ErrorReporter {
  private ErrorReporter() {}

  static int reportUsageError(ParameterException usageError) {
    CommandLine command = usageError.getCommandLine();
    String suggestion =
        usageError instanceof UnmatchedArgumentException unmatched
            ? unmatched.getSuggestions().stream()
                .findFirst()
                .map(" Did you mean %s?"::formatted)
                .orElse("")
            : "";
    command
        .getErr()
        .println(
            "longshore: "
                + Formatters.escapeControlCharacters(usageError.getMessage() + suggestion));
    command.getErr().println("Try: " + command.getCommandSpec().qualifiedName() + " --help");
    return ExitCode.USAGE;
  }

  static int reportFailure(Throwable thrown, CommandLine command) {
    PrintWriter err = command.getErr();
    FailureDescription failure = new FailureDescription(thrown);
    err.println("longshore: " + Formatters.escapeControlCharacters(failure.getMessage()));
    if (command.getCommand() instanceof Subcommand subcommand && subcommand.isVerbose()) {
      err.println(Formatters.formatStackTrace(thrown));
    } else if (!failure.isUserError()) {
      err.println("Add --verbose for the details.");
    }
    return ExitCode.FAILED;
  }
}
