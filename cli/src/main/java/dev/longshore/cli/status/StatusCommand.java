package dev.longshore.cli.status;

import dev.longshore.cli.console.Converters;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.CheckpointCommand;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import dev.longshore.format.schema.SchemaLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Prints a stream's health and progress. */
@Command(
    name = "status",
    description = "Show a stream's health, last error and progress. Exits with 1 if it is failing.",
    footer = {
      "  longshore status /tmp/orders",
      "  longshore status /tmp/orders --max-lag 1h",
      "  longshore status /tmp/orders --html /tmp/orders.html"
    })
public final class StatusCommand extends CheckpointCommand {
  @Option(
      names = "--max-lag",
      paramLabel = "TIME",
      converter = Converters.DurationConverter.class,
      description = "Also fail if a file has waited longer than this, or the last poll is older.")
  private @Nullable Duration maxLag;

  @Option(names = "--html", paramLabel = "FILE", description = "Also write a page with plots.")
  private @Nullable Path page;

  @Override
  protected void validateArguments(List<SourceCheckpoint> checkpoints) {
    if (page != null && checkpoints.size() > 1) {
      throw createUsageError(
          "A page shows one source. Specify one, such as %s."
              .formatted(Formatters.formatPath(checkpoints.get(0).log().sourceDirectory())));
    }
  }

  @Override
  protected boolean runOnSource(SourceCheckpoint checkpoint) throws IOException {
    long now = System.currentTimeMillis();
    Options options = resolveOptions(checkpoint);
    FileStoreFactory stores = createStoreFactory(options);
    Location schemas =
        options
            .find(SchemaOptions.SCHEMA_LOCATION)
            .map(stores::resolveLocation)
            .orElse(checkpoint.log().getCheckpointLocation());
    SchemaLog schemaLog = new SchemaLog(stores.openStore(schemas), schemas);
    OptionalLong version = schemaLog.findLatestVersion();
    HealthCheck health = new HealthCheck(checkpoint, new LedgerStatistics(checkpoint), maxLag, now);
    StatusReport report = StatusReport.of(health, version.isPresent() ? version.getAsLong() : null);
    printResult(report, out -> report.printText(out, now));
    if (page != null) {
      List<SchemaChange> changes = SchemaChange.readChanges(schemaLog);
      Files.writeString(
          page, new StatusPage(checkpoint, report, health.statistics(), changes, now).renderHtml());
    }
    health
        .findLagFailure()
        .ifPresent(lag -> getErr().printLine("%s is %s.".formatted(report.source(), lag)));
    return report.verdict().level() != Verdict.Level.FAILING;
  }
}
