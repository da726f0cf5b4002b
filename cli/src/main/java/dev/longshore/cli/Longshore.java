package dev.longshore.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.cli.adopt.AdoptCommand;
import dev.longshore.cli.audit.CleanCommand;
import dev.longshore.cli.audit.FilesCommand;
import dev.longshore.cli.audit.VerifyCommand;
import dev.longshore.cli.console.ConsoleLoggerProvider;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.console.Subcommand;
import dev.longshore.cli.feed.FeedCommand;
import dev.longshore.cli.ingest.IngestCommand;
import dev.longshore.cli.ingest.LibraryPreloader;
import dev.longshore.cli.ingest.RecoverCommand;
import dev.longshore.cli.jobs.RunCommand;
import dev.longshore.cli.repair.BackfillCommand;
import dev.longshore.cli.repair.RetryCommand;
import dev.longshore.cli.repair.SkipCommand;
import dev.longshore.cli.setup.DoctorCommand;
import dev.longshore.cli.setup.NotificationsCommand;
import dev.longshore.cli.status.StatusCommand;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;

/** The entry point, for {@code bin/longshore} and for {@code spark-submit}. */
@Command(
    name = "longshore",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    versionProvider = Longshore.VersionProvider.class,
    description = "Loads new files into a table, each once, and manages cloudFiles streams.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  longshore ingest samples/orders /tmp/orders",
      "  longshore status /tmp/orders",
      "  longshore help verify"
    })
public final class Longshore {
  private static final List<Class<?>> SUBCOMMANDS =
      List.of(
          IngestCommand.class,
          RunCommand.class,
          StatusCommand.class,
          FilesCommand.class,
          VerifyCommand.class,
          BackfillCommand.class,
          RetryCommand.class,
          SkipCommand.class,
          CleanCommand.class,
          DoctorCommand.class,
          AdoptCommand.class,
          RecoverCommand.class,
          NotificationsCommand.class,
          FeedCommand.class,
          CompletionCommand.class,
          HelpCommand.class);

  private Longshore() {}

  /** Models only the subcommand that {@code args} name, if any, since each costs start-up time. */
  static CommandLine createCommandLine(String... args) {
    List<Class<?>> named =
        SUBCOMMANDS.stream()
            .filter(type ->
                Subcommand.class.isAssignableFrom(type)
                    && args.length > 0
                    && type.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    CommandLine root = new CommandLine(new Longshore());
    (named.isEmpty() ? SUBCOMMANDS : named).forEach(root::addSubcommand);
    return root;
  }

  public static void main(String[] args) {
    ConsoleLoggerProvider.installProvider(List.of(args).contains("--verbose"));
    if (args.length > 0 && List.of("ingest", "run").contains(args[0])) {
      LibraryPreloader.startPreloading();
    }
    // Otherwise picocli opens every jar on the class path in search of Groovy.
    System.setProperty("picocli.disable.closures", "true");
    int exitCode =
        runCommand(
            new PrintWriter(System.out, false, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args);
    // A cluster manager reports an early System.exit as a failure, even with exit code 0.
    if (exitCode != ExitCode.OK || !IngestCommand.isSubmitted()) {
      System.exit(exitCode);
    }
  }

  /** Runs one command and returns its {@link ExitCode}. */
  public static int runCommand(PrintWriter out, PrintWriter err, String... args) {
    CommandLine root = createCommandLine(args).setOut(out).setErr(err);
    try {
      return root.setCaseInsensitiveEnumValuesAllowed(true)
          .setParameterExceptionHandler(
              (usageError, arguments) -> ErrorReporter.reportUsageError(usageError))
          .setExecutionExceptionHandler(
              (failure, command, parsed) -> ErrorReporter.reportFailure(failure, command))
          .setExecutionStrategy(Longshore::executeParsed)
          .setExitCodeExceptionMapper(failure -> ExitCode.FAILED)
          .execute(args);
    } catch (VirtualMachineError | LinkageError e) {
      // An uncaught error would exit with code 1, which means that a check failed.
      List<CommandLine> commands = root.getParseResult().asCommandLineList();
      return ErrorReporter.reportFailure(e, commands.get(commands.size() - 1));
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** Rejects empty arguments: an unset shell variable would resolve to the working directory. */
  private static int executeParsed(ParseResult parsed) {
    for (CommandLine command : parsed.asCommandLineList()) {
      for (ArgSpec argument : command.getParseResult().matchedArgs()) {
        if (argument.originalStringValues().contains("")) {
          throw new ParameterException(command, argument.paramLabel() + " is empty.");
        }
      }
    }
    return new RunLast().execute(parsed);
  }

  static final class VersionProvider implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"longshore " + Longshore.class.getPackage().getImplementationVersion()};
    }
  }
}
