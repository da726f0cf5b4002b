package dev.longshore.cli.state;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.Subcommand;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.FileSystems;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import dev.longshore.table.commit.Table;
import dev.longshore.table.commit.TableFormat;
import dev.longshore.table.commit.registry.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that runs once for each source of a checkpoint. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public abstract class CheckpointCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "CHECKPOINT",
      description = "A checkpoint, one of its sources/N directories, or a table created by ingest.")
  private String path;

  @Mixin private TableOptions tableOptions = new TableOptions();

  /** Returns whether the check passed, or whether a file matched. */
  protected abstract boolean runOnSource(SourceCheckpoint checkpoint) throws IOException;

  /** Combines the results of all sources. */
  protected boolean combineResults(List<Boolean> results) {
    return !results.contains(false);
  }

  /** Validates the arguments before the first source is processed. */
  protected void validateArguments(List<SourceCheckpoint> checkpoints) {}

  /** Returns whether {@code --catalog} is for another argument than CHECKPOINT. */
  protected boolean hasTableOption() {
    return false;
  }

  /** Runs after {@link #validateArguments}, for work that covers all sources. */
  protected void prepareSources(List<SourceCheckpoint> checkpoints) throws IOException {}

  /** Runs after the last source, and returns the exit code. */
  protected int finishCommand(boolean isSuccess) throws Exception {
    return ExitCode.of(isSuccess);
  }

  @Override
  public final Integer call() throws Exception {
    FileStoreFactory stores = createStoreFactory();
    String directory =
        tableOptions.hasCatalog() && !hasTableOption()
            ? tableOptions.resolveDirectory(path, stores, createTableConfiguration()).toString()
            : path;
    List<SourceCheckpoint> checkpoints = SourceCheckpoint.findSources(stores, directory);
    validateArguments(checkpoints);
    prepareSources(checkpoints);
    List<Boolean> results = new ArrayList<>();
    for (SourceCheckpoint checkpoint : checkpoints) {
      results.add(runOnSource(checkpoint));
    }
    return finishCommand(combineResults(results));
  }

  /** Opens the table that contains {@code checkpoint}; empty for another query's checkpoint. */
  protected final Optional<Table> findOwnTable(SourceCheckpoint checkpoint) throws IOException {
    return checkpoint.findTableLocation().isEmpty()
        ? Optional.empty()
        : Optional.of(openTable(getOwnTableName(checkpoint)));
  }

  /** Returns the TABLE argument for the table that contains {@code checkpoint}. */
  protected final String getOwnTableName(SourceCheckpoint checkpoint) {
    return tableOptions.hasCatalog()
        ? path
        : checkpoint.findTableLocation().orElseThrow().toString();
  }

  protected final Table openTable(String table) throws IOException {
    if (tableOptions.hasCatalog()) {
      return tableOptions.openCatalogTable(table, createTableConfiguration());
    }
    // Mapping the schemes loads every Hadoop connector, which is slow and not needed locally.
    boolean isLocal = createStoreFactory().resolveLocation(table).isLocal();
    Configuration hadoop = isLocal ? createHadoopConfiguration() : createTableConfiguration();
    FileStoreFactory stores = new HadoopFileStoreFactory(hadoop, getOptions());
    Location directory = tableOptions.resolveDirectory(table, stores, hadoop);
    TableFormat format =
        Tables.detectFormat(directory, stores)
            .orElseThrow(() ->
                new CommandException(
                    "There is no table in %s.".formatted(Formatters.formatPath(directory))));
    return Tables.openTable(format, directory, stores);
  }

  private Configuration createTableConfiguration() {
    Configuration hadoop = createHadoopConfiguration();
    FileSystems.addS3Schemes(hadoop);
    return hadoop;
  }

  protected final Options resolveOptions(SourceCheckpoint checkpoint) {
    return mergeOptions(checkpoint.status().options());
  }

  protected final FileFilter createFileFilter(SourceCheckpoint checkpoint) throws IOException {
    Options options = resolveOptions(checkpoint);
    return checkpoint.createFileFilter(createStoreFactory(options), options);
  }
}
