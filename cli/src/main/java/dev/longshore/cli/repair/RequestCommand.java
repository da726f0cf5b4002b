package dev.longshore.cli.repair;

import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.CheckpointCommand;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.stream.AdminRequest;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Submits one request and prints its effect. */
abstract class RequestCommand extends CheckpointCommand {
  /**
   * The request submitted for one source.
   *
   * @param request the request number; null if no request was submitted
   */
  record RequestResult(String action, @Nullable Long request, List<String> files) {}

  abstract AdminRequest.Action getAction();

  final AdminRequest createRequest(SourceCheckpoint checkpoint, String glob, boolean force) {
    return new AdminRequest(
        getAction(),
        glob,
        force,
        checkpoint.getLedgerState().lastSequenceNumber(),
        System.currentTimeMillis());
  }

  /**
   * Writes {@code request} to the checkpoint.
   *
   * @param description the action that the stream will perform
   */
  final boolean submitRequest(
      SourceCheckpoint checkpoint,
      AdminRequest request,
      List<FileEntry> affected,
      String description)
      throws IOException {
    long number =
        request.submitRequest(
            checkpoint.log().store(),
            checkpoint.log().sourceDirectory(),
            checkpoint.snapshot().ledger());
    List<String> paths =
        affected.stream().map(entry -> checkpoint.formatPath(entry.file().key())).toList();
    printResult(
        new RequestResult(Formatters.formatEnum(getAction()), number, paths),
        out -> {
          paths.forEach(out::printLine);
          out.printLine("The stream will %s at its next poll or start.".formatted(description));
        });
    return true;
  }

  final boolean rejectRequest(String reason) throws IOException {
    printResult(new RequestResult(Formatters.formatEnum(getAction()), null, List.of()), out -> {});
    getErr().printLine("Nothing to %s: %s".formatted(Formatters.formatEnum(getAction()), reason));
    return false;
  }
}
