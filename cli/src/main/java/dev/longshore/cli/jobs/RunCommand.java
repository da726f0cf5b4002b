package dev.longshore.cli.jobs;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Subcommand;
import dev.longshore.cli.ingest.IngestCommand;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the loads of a job file in one process. */
@Command(
    name = "run",
    description = "Run the ingest jobs of a YAML file. One job's failure does not stop the others.",
    footer = {"  longshore run jobs.yaml", "  longshore run jobs.yaml --watch"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class RunCommand extends Subcommand {
  /** Above the hooks of the loads, so that no load starts while the others stop. */
  private static final int HOOK_PRIORITY = 200;

  private static final int HOOK_TIMEOUT_SECONDS = 60;

  @Parameters(index = "0", paramLabel = "FILE", description = "A local YAML file of jobs.")
  private Path file;

  @Option(names = "--watch", description = "Keep every job running, until Ctrl-C.")
  private boolean watch;

  @Option(names = "--dry-run", description = "Run every job with --dry-run.")
  private boolean dryRun;

  @Option(
      names = "--parallelism",
      paramLabel = "COUNT",
      description =
          "The number of loads that run at once, apart from those that watch. Default: 4.")
  private int parallelism = 4;

  @Override
  public Integer call() throws IOException {
    if (parallelism < 1) {
      throw createUsageError("--parallelism must be at least 1, but is " + parallelism + ".");
    }
    JobFile jobFile = readJobFile();
    JobSpecParser parser =
        new JobSpecParser(
            CommandSpec.forAnnotatedObject(new IngestCommand()),
            jobFile.defaults(),
            System.getenv());
    List<String> commonFlags = getCommonFlags();
    JobScheduler scheduler =
        new JobScheduler(getOut().out(), getErr().out(), isJsonOutput(), isVerbose(), parallelism);
    ShutdownHookManager hooks = ShutdownHookManager.get();
    Runnable hook = scheduler::close;
    hooks.addShutdownHook(hook, HOOK_PRIORITY, HOOK_TIMEOUT_SECONDS, TimeUnit.SECONDS);
    try (Closeable session = openSharedSession();
        scheduler) {
      jobFile
          .jobs()
          .forEach((name, job) ->
              scheduler.startJob(name, () -> parser.parseJob(name, job).withFlags(commonFlags)));
      return scheduler.awaitJobs();
    } finally {
      if (!hooks.isShutdownInProgress()) {
        hooks.removeShutdownHook(hook);
      }
    }
  }

  /** Under {@code spark-submit}, a load that started the session would stop it for all others. */
  private Closeable openSharedSession() {
    return IngestCommand.isSubmitted()
        ? SparkSession.builder()
            .appName("longshore run")
            .config(new HashMap<String, Object>(getSparkSettings()))
            .getOrCreate()
        : () -> {};
  }

  private JobFile readJobFile() throws IOException {
    if (!Files.exists(file) || Files.isDirectory(file)) {
      throw createUsageError("%s is not a file.".formatted(file));
    }
    try {
      return JobFile.read(file);
    } catch (CommandException e) {
      throw createUsageError(file + ": " + e.getMessage());
    }
  }

  /** Returns this command's flags, which override those of every job. */
  private List<String> getCommonFlags() {
    List<String> flags = new ArrayList<>();
    getOptions().asMap().forEach((key, value) -> flags.add("--option=" + key + "=" + value));
    getSparkSettings().forEach((key, value) -> flags.add("--conf=" + key + "=" + value));
    if (watch) {
      flags.add("--watch");
    }
    if (dryRun) {
      flags.add("--dry-run");
    }
    if (isJsonOutput()) {
      flags.add("--json");
    }
    return flags;
  }
}
