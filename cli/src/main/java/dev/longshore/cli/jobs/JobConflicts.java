package dev.longshore.cli.jobs;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Subcommand;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Rejects a load that cannot share a process with an earlier one. Thread-safe. */
final class JobConflicts {
  private final Map<List<Object>, String> jobsByTable = new HashMap<>();
  private final Map<List<String>, Map.Entry<String, String>> settingsByBucket = new HashMap<>();

  /** Registers {@code load}, whose arguments {@code command} has parsed. */
  synchronized void registerLoad(JobSpec load, Subcommand command) {
    FileStoreFactory stores = command.createStoreFactory();
    Location table = stores.resolveLocation(load.table()).toDirectory();
    for (Location location : List.of(stores.resolveLocation(load.source()), table)) {
      if (!location.isLocal()) {
        registerSettings(load, location.getFileSystemUri(), command);
      }
    }
    List<String> catalogFlags =
        load.flags().stream().filter(flag -> flag.startsWith("--catalog")).toList();
    String otherJob =
        jobsByTable.putIfAbsent(
            List.of(table.getFileSystemUri(), table.key(), catalogFlags), load.name());
    if (otherJob != null) {
      throw new CommandException(
          "The job %s also loads %s. A table has one checkpoint, so give each job its own table."
              .formatted(otherJob, load.table()));
    }
  }

  /** Hadoop caches one client for each bucket, with the settings of the first job that uses it. */
  private void registerSettings(JobSpec load, String bucket, Subcommand command) {
    Map<String, String> settings = new HashMap<>(command.getOptions().asMap());
    command
        .getSparkSettings()
        .forEach((key, value) -> settings.putIfAbsent(key.replace("spark.hadoop.", ""), value));
    settings.keySet().removeIf(key -> !key.startsWith("fs."));
    settings.forEach((key, value) -> {
      Map.Entry<String, String> earlier =
          settingsByBucket.putIfAbsent(List.of(bucket, key), Map.entry(load.name(), value));
      if (earlier != null && !earlier.getValue().equals(value)) {
        throw new CommandException(
            "The job %s also uses %s, with another value of %s. Use per-bucket settings, or separate processes."
                .formatted(earlier.getKey(), bucket, key));
      }
    });
  }
}
