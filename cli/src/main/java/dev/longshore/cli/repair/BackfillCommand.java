package dev.longshore.cli.repair;

import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.stream.AdminRequest;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

/** Requests a full listing. */
@Command(
    name = "backfill",
    description = "Request a full listing of the stream's source.",
    footer = "  longshore backfill /tmp/orders")
public final class BackfillCommand extends RequestCommand {
  @Override
  AdminRequest.Action getAction() {
    return AdminRequest.Action.BACKFILL;
  }

  @Override
  protected boolean runOnSource(SourceCheckpoint checkpoint) throws IOException {
    AdminRequest request = createRequest(checkpoint, "*", false);
    return submitRequest(
        checkpoint,
        request,
        List.of(),
        "list all of " + Formatters.formatPath(checkpoint.getLoadPath()));
  }
}
