package dev.longshore.cli.feed;

import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.Subcommand;
import dev.longshore.cli.ingest.ShutdownHook;
import dev.longshore.core.options.FeedOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.FeedService;
import dev.longshore.core.stream.StreamConfig;
import dev.longshore.format.SessionDefaults;
import dev.longshore.table.load.StopSignal;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Runs a shared feed until the process is stopped. */
@Command(
    name = "feed",
    description = "Find a source's new files once, for any number of streams. Runs until stopped.",
    footer = {
      "  longshore feed s3://shop/landing s3://shop/feed",
      "  longshore feed s3://shop/landing s3://shop/feed -o cloudFiles.useNotifications=true"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class FeedCommand extends Subcommand {
  /**
   * What the command prints when it is ready. The component names are its JSON keys.
   *
   * @param feed the value for {@code cloudFiles.fileEventsLocation}
   */
  record FeedStart(String source, String feed) {}

  @Parameters(
      index = "0",
      paramLabel = "SOURCE",
      description = "A directory that contains the load paths of all the streams.")
  private String source;

  @Parameters(
      index = "1",
      paramLabel = "FEED",
      description = "A directory for the feed, which the streams can read.")
  private String feed;

  @Override
  @SuppressWarnings("try") // The hook only has to be open.
  public Integer call() throws IOException {
    FileStoreFactory stores = createStoreFactory();
    Location location = stores.resolveLocation(feed);
    StreamConfig config =
        new StreamConfig(
            source,
            FeedService.getLedgerDirectory(location),
            getOptions(),
            stores,
            ZoneId.systemDefault(),
            1,
            SessionDefaults.getIndexRoot(getSparkSettings()::getOrDefault));
    StopSignal stopSignal = new StopSignal();
    try (ShutdownHook hook = new ShutdownHook(stopSignal);
        FeedService service = new FeedService(config)) {
      stopSignal.callInterruptibly(() -> {
        service.runRound();
        printStart(stores.resolveLocation(source), location);
        while (!stopSignal.isStopped()) {
          service.runRound();
        }
        return Optional.empty();
      });
    }
    return ExitCode.OK;
  }

  private void printStart(Location directory, Location location) throws IOException {
    FeedStart start =
        new FeedStart(Formatters.formatPath(directory), Formatters.formatPath(location));
    printResult(
        start,
        out -> {
          out.printLine("Publishing the files of %s. To follow them, set:".formatted(start.source));
          out.printLine("  %s=true".formatted(FeedOptions.USE_MANAGED_FILE_EVENTS));
          out.printLine("  %s=%s".formatted(FeedOptions.FILE_EVENTS_LOCATION, start.feed));
        });
  }
}
