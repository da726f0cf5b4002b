package dev.longshore.cli.ingest;

import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.ProgressIndicator;
import dev.longshore.cli.state.StoredOptions;
import dev.longshore.cli.state.TableOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import dev.longshore.format.schema.SchemaNotice;
import dev.longshore.format.schema.SchemaNotices;
import dev.longshore.hadoop.FileSystems;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import dev.longshore.table.commit.Table;
import dev.longshore.table.commit.TableFormat;
import dev.longshore.table.commit.registry.Tables;
import dev.longshore.table.load.LoadListener;
import dev.longshore.table.load.LoadResult;
import dev.longshore.table.load.LoadSettings;
import dev.longshore.table.load.LoadSource;
import dev.longshore.table.load.Loader;
import dev.longshore.table.load.Provenance;
import dev.longshore.table.load.QuarantinedFile;
import dev.longshore.table.load.SourcePreview;
import dev.longshore.table.load.StopSignal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Loads a source's new files into a table. */
@Command(
    name = "ingest",
    description = "Load the files that are new in SOURCE into TABLE.",
    footer = {
      "  longshore ingest samples/orders /tmp/orders",
      "  longshore ingest samples/orders /tmp/orders --dry-run",
      "  longshore ingest s3://shop/orders s3://lake/orders --watch -o cloudFiles.useNotifications=true"
    })
public final class IngestCommand extends TableCommand {

  @Option(
      names = "--sink",
      paramLabel = "SINK",
      description = "${COMPLETION-CANDIDATES}. A new table is delta by default.")
  private @Nullable TableFormat sink;

  @Option(names = "--watch", description = "Keep loading files as they arrive, until Ctrl-C.")
  private boolean watch;

  @Option(
      names = "--dry-run",
      description = "Show the schema and the first rows, and write nothing.")
  private boolean dryRun;

  @Mixin private LoadFlags loadFlags = new LoadFlags();
  @Mixin private TableOptions tableOptions = new TableOptions();

  private final CopyOnWriteArrayList<SchemaNotice> notices = new CopyOnWriteArrayList<>();
  private final StopSignal stopSignal = new StopSignal();

  /** Returns whether {@code spark-submit} started this process. */
  public static boolean isSubmitted() {
    return System.getProperty("spark.submit.deployMode") != null;
  }

  /** Makes {@link #call} cancel its batch and return. May be called from any thread. */
  public void stop() {
    stopSignal.requestStop();
  }

  @Override
  public Integer call() throws IOException {
    long startedAt = System.currentTimeMillis();

    Thread thread = Thread.currentThread();
    // Other loads of this process publish their notices on other threads.
    try (SchemaNotices.Subscription subscription =
            SchemaNotices.subscribe(notice -> {
              if (thread.equals(Thread.currentThread()) && notices.addIfAbsent(notice)) {
                getErr().printLine("Notice: " + notice.message());
              }
            });
        ShutdownHook shutdownHook = new ShutdownHook(stopSignal);
        Table table = openTable()) {
      TargetTable target = openDirectory(table.getLocation());
      Map<String, String> storedFlags = LoadFlags.readValues(target);
      Map<String, String> flags = mergeFlags(storedFlags);
      Optional<StoredOptions> storedOptions =
          StoredOptions.read(target.store(), target.getCheckpointLocation());
      List<Location> outputDirectories =
          LoadFlags.toSettings(flags).quarantineDirectory().stream().toList();
      Optional<IngestConfig> config =
          stopSignal.callInterruptibly(() ->
              Optional.of(
                  resolveConfig(
                      target,
                      storedOptions,
                      target.readLastStatus(),
                      outputDirectories,
                      watch && !dryRun)));
      if (config.isEmpty()) {
        return ExitCode.OK;
      }
      List<OptionChange> changes = new ArrayList<>(config.get().changes());
      if (storedOptions.isPresent()) {
        for (OptionChange change : OptionChange.findChanges(storedFlags, flags)) {
          getErr().printLine(change.formatLine());
          changes.add(change);
        }
      }
      if (dryRun) {
        printPreview(config.get());
        return ExitCode.OK;
      }
      LoadResult result = loadTable(table, target, config.get(), flags);
      IngestSummary summary =
          IngestSummary.of(
              tableOptions.hasCatalog()
                  ? getTableArgument()
                  : Formatters.formatPath(target.location()),
              result,
              System.currentTimeMillis() - startedAt,
              stopSignal.isStopped(),
              changes,
              notices);
      printResult(summary, summary::printText);
      return summary.toExitCode();
    }
  }

  private Table openTable() throws IOException {
    Configuration hadoop = createHadoopConfiguration();
    if (tableOptions.hasCatalog()) {
      FileSystems.addS3Schemes(hadoop);
      if (sink != null && sink != TableFormat.ICEBERG) {
        throw createUsageError(
            "--catalog is an Iceberg catalog, so --sink cannot be %s.".formatted(sink));
      }
      return tableOptions.openCatalogTable(getTableArgument(), hadoop);
    }
    FileStoreFactory stores = new HadoopFileStoreFactory(hadoop, getOptions());
    Location directory = tableOptions.resolveDirectory(getTableArgument(), stores, hadoop);
    if (!directory.isLocal()) {
      FileSystems.addS3Schemes(hadoop);
    }
    TableFormat format =
        new TargetTable(stores.openStore(directory), directory)
            .resolveFormat(Optional.ofNullable(sink));
    return Tables.openTable(format, directory, stores);
  }

  private Map<String, String> mergeFlags(Map<String, String> stored) {
    Map<String, String> provided = loadFlags.getValues(createStoreFactory());
    Map<String, String> flags = new TreeMap<>(stored);
    for (String key : getUnsetKeys()) {
      if (provided.containsKey(key)) {
        throw createUsageError("Option %s is both set and unset.".formatted(key));
      }
      flags.remove(key);
    }
    flags.putAll(provided);
    return flags;
  }

  private Configuration createSourceConfiguration(IngestConfig config) {
    Configuration hadoop = createHadoopConfiguration();
    config.options().asMap().forEach(hadoop::set);
    return hadoop;
  }

  private void printPreview(IngestConfig config) throws IOException {
    Configuration hadoop = createSourceConfiguration(config);
    try (LoadEngine engine = LoadEngine.openEngine(getSparkSettings(), hadoop)) {
      LoadSource source =
          engine.openSource(
              config.withOptions(IngestOptionsResolver.removeWriteOptions(config.options())),
              hadoop);
      DryRunResult preview =
          DryRunResult.of(
              config, SourcePreview.readPreview(source, DryRunResult.MAX_ROWS), notices);
      printResult(preview, preview::printText);
    }
  }

  private LoadResult loadTable(
      Table table, TargetTable target, IngestConfig config, Map<String, String> flags)
      throws IOException {
    Configuration hadoop = createSourceConfiguration(config);
    LoadSettings settings = LoadFlags.toSettings(flags);
    // This loads every file system on the class path, which a local load does not need.
    if (!target.location().isLocal()
        || !settings.quarantineDirectory().stream().allMatch(Location::isLocal)) {
      FileSystems.addS3Schemes(hadoop);
    }
    try (ProgressIndicator progress = startProgress("Loading");
        LoadEngine engine = LoadEngine.openEngine(getSparkSettings(), hadoop)) {
      LoadListener listener =
          new LoadListener() {
            // Stored only now, so that rejected options do not persist.
            @Override
            public void onValidated(Provenance provenance) throws IOException {
              config.stored().write(target.store(), target.getCheckpointLocation());
              Map<String, String> effective = new TreeMap<>(flags);
              effective.put(LoadFlags.PROVENANCE, provenance.toString());
              LoadFlags.writeValues(target, effective);
            }

            @Override
            public void onProgress(long completedFileCount, long knownFileCount) {
              progress.updateProgress(completedFileCount, knownFileCount);
            }

            @Override
            public void onQuarantined(QuarantinedFile file) {
              getErr().printLine(IngestSummary.formatQuarantined(file));
            }
          };
      return new Loader(
              engine.openSource(config, hadoop),
              table,
              target.getCheckpointLocation(),
              settings,
              listener,
              stopSignal)
          .runLoad(watch);
    }
  }
}
