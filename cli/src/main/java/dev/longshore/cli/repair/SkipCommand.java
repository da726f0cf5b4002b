package dev.longshore.cli.repair;

import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.stream.AdminRequest;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

/** Requests that files be skipped. */
@Command(
    name = "skip",
    description = "Make the stream skip uncommitted files, even in a planned batch.",
    footer = "  longshore skip /tmp/orders broken.json.gz 'date=2025-03-03/*'")
public final class SkipCommand extends FileRequestCommand {
  @Override
  AdminRequest.Action getAction() {
    return AdminRequest.Action.SKIP;
  }

  @Override
  boolean requestAction(SourceCheckpoint checkpoint, String glob, List<FileEntry> matchingEntries)
      throws IOException {
    AdminRequest request = createRequest(checkpoint, glob, false);

    List<FileEntry> affected = matchingEntries.stream().filter(request::appliesTo).toList();
    if (affected.isEmpty()) {
      return rejectRequest(
          "every file that matches %s is committed or skipped already.".formatted(glob));
    }
    return submitRequest(
        checkpoint, request, affected, "skip " + Formatters.formatCount(affected.size(), "file"));
  }
}
