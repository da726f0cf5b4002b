package dev.longshore.cli.jobs;

import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.console.FailureDescription;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.Printer;
import dev.longshore.cli.ingest.IngestCommand;
import dev.longshore.core.Futures;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Runs loads concurrently. A failure affects only its own load, which restarts if it watches. */
final class JobScheduler implements AutoCloseable {
  private static final Duration ROUTING_INTERVAL = Duration.ofSeconds(5);
  private static final Duration MIN_RESTART_DELAY = Duration.ofSeconds(5);
  private static final Duration MAX_RESTART_DELAY = Duration.ofMinutes(5);

  /** The JSON line of a failure, after the key {@code job}. */
  record JobFailure(int exitCode, String error) {}

  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean isJsonOutput;
  private final boolean isVerbose;
  private final ExecutorService boundedPool;
  private final ExecutorService watchPool = Executors.newCachedThreadPool();
  private final JobConflicts conflicts = new JobConflicts();
  private final Queue<CompletableFuture<?>> tasks = new ConcurrentLinkedQueue<>();
  private final Set<IngestCommand> runningCommands = ConcurrentHashMap.newKeySet();
  private final CountDownLatch stopSignal = new CountDownLatch(1);
  private final AtomicInteger exitCode = new AtomicInteger(ExitCode.OK);

  /** At most {@code parallelism} loads that do not watch run at once. */
  JobScheduler(
      PrintWriter out, PrintWriter err, boolean isJsonOutput, boolean isVerbose, int parallelism) {
    this.out = out;
    this.err = err;
    this.isJsonOutput = isJsonOutput;
    this.isVerbose = isVerbose;
    boundedPool = Futures.createThreadPool("job", parallelism);
  }

  /** Starts the job that {@code parser} returns, or reports its invalid configuration. */
  void startJob(String name, Supplier<JobSpec> parser) {
    try {
      JobSpec job = parser.get();
      CommandLine commandLine = parseArguments(job);
      IngestCommand command = commandLine.getCommand();
      boolean isWatching =
          commandLine.getParseResult().matchedOptionValue("--watch", false)
              && !commandLine.getParseResult().matchedOptionValue("--dry-run", false);
      if (job.getPlaceholders().isEmpty()) {
        startLoad(job, isWatching);
      } else {
        JobRouter router = new JobRouter(job, command);
        startTask(name, isWatching, () -> routeLoads(job, router, isWatching));
      }
    } catch (RuntimeException e) {
      reportFailure(name, ExitCode.USAGE, e);
    }
  }

  private void startLoad(JobSpec load, boolean isWatching) {
    try {
      conflicts.registerLoad(load, parseArguments(load).getCommand());
      startTask(load.name(), isWatching, () -> runLoad(load));
    } catch (RuntimeException e) {
      reportFailure(load.name(), ExitCode.USAGE, e);
    }
  }

  private CommandLine parseArguments(JobSpec job) {
    IngestCommand command = new IngestCommand();
    command.hideProgress();
    CommandLine commandLine =
        new CommandLine(command)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOverwrittenOptionsAllowed(true)
            .setExpandAtFiles(false);
    commandLine.parseArgs(job.toArguments());
    return commandLine
        .setOut(
            command.isJsonOutput()
                ? JobOutput.createJsonWriter(out, job.name())
                : JobOutput.createTextWriter(out, job.name()))
        .setErr(JobOutput.createTextWriter(err, job.name()));
  }

  private int runLoad(JobSpec load) throws Exception {
    IngestCommand command = parseArguments(load).getCommand();
    runningCommands.add(command);
    try {
      return isStopping() ? ExitCode.OK : command.call();
    } finally {
      runningCommands.remove(command);
    }
  }

  private int routeLoads(JobSpec job, JobRouter router, boolean isWatching) throws IOException {
    do {
      router.routeNewLoads(
          load -> startLoad(load, isWatching),
          (load, error) -> reportFailure(load.name(), ExitCode.FAILED, error));
    } while (isWatching && !awaitStop(ROUTING_INTERVAL));
    if (!router.hasRoutedLoads()) {
      createErrorPrinter(job.name()).printLine("No files match %s.".formatted(job.source()));
    }
    return ExitCode.OK;
  }

  private void startTask(String name, boolean isWatching, Callable<Integer> task) {
    Executor pool = isWatching ? watchPool : boundedPool;
    tasks.add(CompletableFuture.runAsync(() -> runWithRestarts(name, isWatching, task), pool));
  }

  private void runWithRestarts(String name, boolean isWatching, Callable<Integer> task) {
    Duration delay = MIN_RESTART_DELAY;
    while (true) {
      long startNanos = System.nanoTime();
      if (runTask(name, task) != ExitCode.FAILED || !isWatching || isStopping()) {
        return;
      }
      if (System.nanoTime() - startNanos > MAX_RESTART_DELAY.toNanos()) {
        delay = MIN_RESTART_DELAY;
      }
      createErrorPrinter(name)
          .printLine("Restarting in %s.".formatted(Formatters.formatDuration(delay.toMillis())));
      if (awaitStop(delay)) {
        return;
      }
      delay = Duration.ofMillis(Math.min(2 * delay.toMillis(), MAX_RESTART_DELAY.toMillis()));
    }
  }

  private int runTask(String name, Callable<Integer> task) {
    try {
      int taskExitCode = task.call();
      exitCode.accumulateAndGet(taskExitCode, Math::max);
      return taskExitCode;
    } catch (ParameterException e) {
      return reportFailure(name, ExitCode.USAGE, e);
    } catch (Exception | VirtualMachineError | LinkageError e) {
      return reportFailure(name, ExitCode.FAILED, e);
    }
  }

  private int reportFailure(String name, int failureExitCode, Throwable failure) {
    exitCode.accumulateAndGet(failureExitCode, Math::max);
    String message =
        failure instanceof ParameterException
            ? String.valueOf(failure.getMessage())
            : new FailureDescription(failure).getMessage();
    Printer errorPrinter = createErrorPrinter(name);
    errorPrinter.printLine("Failed: " + message);
    if (isVerbose) {
      errorPrinter.out().println(Formatters.formatStackTrace(failure));
    }
    if (isJsonOutput) {
      Futures.callUnchecked(() -> {
        new Printer(JobOutput.createJsonWriter(out, name))
            .printJson(new JobFailure(failureExitCode, message));
        return true;
      });
    }
    return failureExitCode;
  }

  private Printer createErrorPrinter(String name) {
    return new Printer(JobOutput.createTextWriter(err, name));
  }

  private boolean isStopping() {
    return stopSignal.getCount() == 0;
  }

  private boolean awaitStop(Duration timeout) {
    try {
      return stopSignal.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return true;
    }
  }

  /** Waits for all loads, and returns the highest of their exit codes. */
  int awaitJobs() throws IOException {
    // A task adds its loads before it completes, so the queue is empty only at the end.
    for (CompletableFuture<?> task = tasks.peek(); task != null; task = tasks.peek()) {
      Futures.awaitResult(task);
      tasks.remove();
    }
    return exitCode.get();
  }

  /** Stops the running loads, starts no others, and waits. Any thread may call it. */
  @Override
  public void close() {
    stopSignal.countDown();
    runningCommands.forEach(IngestCommand::stop);
    tasks.forEach(CompletableFuture::join);
    boundedPool.shutdown();
    watchPool.shutdown();
  }
}
