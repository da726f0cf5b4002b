package dev.longshore.cli.setup;

import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.Printer;
import dev.longshore.cli.console.Subcommand;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Creates, lists and deletes the cloud resources for a source's file notifications. */
@Command(
    name = "notifications",
    description = "List, set up or tear down the queues for file notifications.",
    footer = {
      "  longshore notifications list s3://shop/orders",
      "  longshore notifications setup s3://shop/orders nightly -o cloudFiles.region=us-east-1",
      "  longshore notifications teardown s3://shop/orders nightly"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class NotificationsCommand extends Subcommand {
  enum Action {
    LIST,
    SETUP,
    TEARDOWN;

    @Override
    public String toString() {
      return Formatters.formatEnum(this);
    }
  }

  @Parameters(index = "0", paramLabel = "ACTION", description = "${COMPLETION-CANDIDATES}.")
  private Action action;

  @Parameters(
      index = "1",
      paramLabel = "SOURCE",
      description = "A prefix in a bucket. The list action includes nested prefixes.")
  private String source;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "STREAM",
      description =
          "For setup, a name of your choice. For teardown, one from the list; by default all streams on exactly this prefix.")
  private String stream = "";

  @Override
  public Integer call() throws IOException {
    if (action == Action.SETUP && stream.isBlank()) {
      throw createUsageError("Specify a STREAM name for the resources.");
    } else if (action == Action.LIST && !stream.isEmpty()) {
      throw createUsageError("The list action takes no STREAM argument.");
    }
    FileStoreFactory stores = createStoreFactory();
    Location directory =
        FileFilter.of(stores, source, getOptions(), ZoneId.systemDefault(), List.of()).getBase();
    try (Provisioner provisioner = stores.requireProvisioner(directory)) {
      List<Provisioner.Resources> resources =
          switch (action) {
            case LIST -> provisioner.listResources();
            case SETUP -> List.of(provisioner.setUpResources(stream).resources());
            case TEARDOWN ->
                stream.isEmpty()
                    ? provisioner.tearDownDirectoryResources(directory)
                    : provisioner.tearDownResources(stream);
          };
      printResult(resources, out -> printResources(out, resources, directory));
      return ExitCode.of(action != Action.TEARDOWN || !resources.isEmpty());
    }
  }

  private void printResources(
      Printer out, List<Provisioner.Resources> resources, Location directory) {
    if (resources.isEmpty()) {
      out.printLine(
          "Longshore has no such resources for %s.".formatted(Formatters.formatPath(directory)));
      return;
    }
    List<String> header =
        List.of(action == Action.TEARDOWN ? "removed" : "stream", "path", "queue");
    out.printTable(
        Stream.concat(
                Stream.of(header),
                resources.stream()
                    .map(resource ->
                        List.of(resource.streamId(), resource.path(), resource.queue())))
            .toList());
  }
}
