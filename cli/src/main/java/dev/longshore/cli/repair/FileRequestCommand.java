package dev.longshore.cli.repair;

import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.filter.Glob;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.AdminRequest;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import picocli.CommandLine.Parameters;

/** Submits one request for each name or glob. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class FileRequestCommand extends RequestCommand {
  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "GLOB",
      description = "Matches the name, the path relative to the source, or the full path.")
  private List<String> globs;

  private final Set<String> acceptedGlobs = new HashSet<>();

  /** Submits or rejects the request; {@code matchingEntries} is not empty. */
  abstract boolean requestAction(
      SourceCheckpoint checkpoint, String glob, List<FileEntry> matchingEntries) throws IOException;

  /** Succeeds if each glob led to a request for some source. */
  @Override
  protected final boolean combineResults(List<Boolean> results) {
    return acceptedGlobs.containsAll(globs);
  }

  final boolean hasSubmittedRequest() {
    return !acceptedGlobs.isEmpty();
  }

  @Override
  protected final boolean runOnSource(SourceCheckpoint checkpoint) throws IOException {
    Location base = createFileFilter(checkpoint).getBase();
    // Read once, so that overlapping globs do not reject each other.
    List<AdminRequest> pendingRequests = checkpoint.readPendingRequests();
    for (String argument : new LinkedHashSet<>(globs)) {
      // A file's own name, such as report[1].csv, takes precedence over its meaning as a glob.
      String glob = Glob.quoteLiteral(argument);
      Map<String, FileEntry> entries = findLatestEntries(checkpoint, glob, base);
      if (entries.isEmpty() && !glob.equals(argument)) {
        glob = argument;
        entries = findLatestEntries(checkpoint, glob, base);
      }
      applyPendingSkips(entries, pendingRequests, base);
      if (entries.isEmpty()) {
        rejectRequest(
            "no file in the ledger matches %s. `longshore files` lists the ledger."
                .formatted(glob));
      } else if (requestAction(checkpoint, glob, List.copyOf(entries.values()))) {
        acceptedGlobs.add(argument);
      }
    }
    return hasSubmittedRequest();
  }

  private static Map<String, FileEntry> findLatestEntries(
      SourceCheckpoint checkpoint, String glob, Location base) throws IOException {
    Predicate<String> matchesGlob = AdminRequest.createKeyMatcher(glob, base);
    Map<String, FileEntry> latestEntries = new LinkedHashMap<>();
    checkpoint.forEachEntry(entry -> {
      if (matchesGlob.test(entry.file().key())) {
        latestEntries.put(entry.file().key(), entry);
      }
    });
    return latestEntries;
  }

  private static void applyPendingSkips(
      Map<String, FileEntry> entries, List<AdminRequest> pendingRequests, Location base) {
    for (AdminRequest pending : pendingRequests) {
      if (pending.action() == AdminRequest.Action.SKIP) {
        Predicate<String> isSkipped = AdminRequest.createKeyMatcher(pending.glob(), base);
        entries.replaceAll((key, entry) ->
            isSkipped.test(key) && pending.appliesTo(entry)
                ? entry.withState(FileEntry.IngestionState.SKIPPED_BY_OPERATOR)
                : entry);
      }
    }
  }
}
