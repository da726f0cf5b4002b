package dev.longshore.cli.setup;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.longshore.aws.IamPolicy;
import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Converters;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.console.FailureDescription;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.Printer;
import dev.longshore.cli.console.ProgressIndicator;
import dev.longshore.cli.console.Subcommand;
import dev.longshore.core.Futures;
import dev.longshore.core.clean.CleanupPolicy;
import dev.longshore.core.clean.EntryExpirer;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.CleanOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.FileSystems;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Checks permissions and options before a first run. */
@Command(
    name = "doctor",
    description =
        "Check access and settings before a first run, and recommend a mode. Exits with 1 if a check fails.",
    footer = {
      "  longshore doctor samples/orders",
      "  longshore doctor s3://shop/orders --writes s3://lake/orders -o cloudFiles.useNotifications=true"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DoctorCommand extends Subcommand {
  @Parameters(paramLabel = "SOURCE", description = "A directory, a file or a glob.")
  private String source;

  @Option(
      names = "--writes",
      paramLabel = "DIRECTORY",
      description =
          "The table or checkpoint. It is checked by writing a hidden file, and included in the IAM policy.")
  private List<String> outputPaths = new ArrayList<>();

  @Option(
      names = "--every",
      paramLabel = "TIME",
      converter = Converters.DurationConverter.class,
      description = "The time between polls, for the costs. By default 1s, as with ingest --watch.")
  private Duration pollInterval = Duration.ofSeconds(1);

  private final List<CheckResult> checks = new ArrayList<>();

  /** The result of one check: {@code ok}, {@code failed}, or {@code note} for an unused feature. */
  record CheckResult(String result, String name, String detail) {}

  /** The results of all checks. {@code iamPolicy} is null unless a path is on S3. */
  record DiagnosticReport(
      List<CheckResult> checks,
      ModeRecommendation advice,
      @JsonRawValue @Nullable String iamPolicy) {}

  @Override
  public Integer call() throws IOException {
    Options options = getOptions();
    FileStoreFactory stores = createStoreFactory();
    List<Location> directories =
        outputPaths.stream().map(path -> stores.resolveLocation(path).toDirectory()).toList();
    FileFilter fileFilter =
        FileFilter.of(stores, source, options, ZoneId.systemDefault(), directories);
    SourceStatistics statistics = new SourceStatistics(fileFilter);
    try (ProgressIndicator progress = startProgress("Listing")) {
      runCheck("list", true, () -> statistics.listSource(progress));
    }
    runCheck("read", true, statistics::readSampleFile);
    for (Location directory :
        Stream.concat(
                directories.stream(),
                options.find(SchemaOptions.SCHEMA_LOCATION).map(stores::resolveLocation).stream())
            .toList()) {
      runCheck("write", true, () -> checkWritable(stores.openStore(directory), directory));
    }
    runCheck("clean-up", true, () -> checkCleanup(fileFilter, options, stores));
    boolean usesNotifications = options.get(NotificationOptions.USE_NOTIFICATIONS);
    boolean canNotify =
        !fileFilter.getBase().isLocal()
            && runCheck(
                "notifications",
                usesNotifications,
                () -> checkNotifications(stores, fileFilter.getBase()));
    boolean usesS3 =
        FileSystems.isS3(fileFilter.getBase()) || directories.stream().anyMatch(FileSystems::isS3);
    String policy =
        usesS3
            ? IamPolicy.generateMinimalPolicy(fileFilter.getBase(), options, stores, directories)
            : null;
    ModeRecommendation advice = statistics.recommendMode(pollInterval, canNotify);
    printResult(
        new DiagnosticReport(
            checks, advice, policy == null ? null : policy.replaceAll("\\R *", "")),
        out -> printReport(out, advice, policy));
    return ExitCode.of(checks.stream().noneMatch(check -> check.result.equals("failed")));
  }

  private boolean runCheck(String name, boolean isRequired, Futures.IoSupplier<String> attempt) {
    try {
      checks.add(new CheckResult("ok", name, attempt.get()));
      return true;
    } catch (IOException | RuntimeException e) {
      checks.add(
          new CheckResult(
              isRequired ? "failed" : "note", name, new FailureDescription(e).getMessage()));
      return false;
    }
  }

  private static String checkWritable(FileStore store, Location directory) throws IOException {
    String probe = directory.resolve(".longshore-probe-" + UUID.randomUUID()).key();
    store.createFile(probe, new byte[0]);
    store.deleteFile(probe);
    return Formatters.formatPath(directory);
  }

  private static String checkCleanup(
      FileFilter fileFilter, Options options, FileStoreFactory stores) throws IOException {
    EntryExpirer.validateMaxFileAge(options);
    CleanupPolicy policy = new CleanupPolicy(fileFilter, options, stores);
    policy.checkWritable();
    return policy.getMode() == CleanOptions.CleanMode.OFF
        ? "off"
        : "%s, %s after the commit"
            .formatted(
                Formatters.formatEnum(policy.getMode()),
                Formatters.formatDuration(
                    options.get(CleanOptions.RETENTION_DURATION).toApproximateMillis()));
  }

  private static String checkNotifications(FileStoreFactory stores, Location directory)
      throws IOException {
    try (Provisioner provisioner = stores.requireProvisioner(directory)) {
      Optional<String> configuredQueue = provisioner.getConfiguredQueue();
      if (configuredQueue.isEmpty()) {
        provisioner.checkConflicts();
        return "no conflicting notification rule";
      } else if (!provisioner.isPublishing()) {
        throw new CommandException(
            "No notification rule covers %s. Add one that publishes to %s."
                .formatted(Formatters.formatPath(directory), configuredQueue.get()));
      }
      try (EventQueue queue = provisioner.openQueue(configuredQueue.get())) {
        return "%s keeps messages for %s"
            .formatted(
                configuredQueue.get(),
                Formatters.formatDuration(queue.getHealth().retention().toMillis()));
      }
    }
  }

  private void printReport(Printer out, ModeRecommendation advice, @Nullable String policy) {
    out.printTable(
        checks.stream().map(check -> List.of(check.result, check.name, check.detail)).toList());
    out.printLine("");
    out.printLine(advice.formatText(pollInterval));
    if (policy != null) {
      out.printLine("");
      out.printLine("The smallest IAM policy for these options:");
      policy.lines().forEach(out::printLine);
    }
  }
}
