package dev.longshore.cli.jobs;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.Subcommand;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.listing.SourceLister;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.DirectoryStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Creates one load for each combination of placeholder values that has files in the source. */
final class JobRouter {
  /** The default globber matches prefixes, so a file could match the sources of two tables. */
  private static final String STRICT_GLOBBER = SourceOptions.USE_STRICT_GLOBBER.getKey();

  private final JobSpec job;
  private final FileStoreFactory stores;
  private final Options options;
  private final SourceTemplate template;
  private final Set<Map<String, String>> routedValues = new HashSet<>();

  /** Uses the stores and options of {@code command}, which has parsed the job's arguments. */
  JobRouter(JobSpec job, Subcommand command) {
    this.job = job.withFlags(List.of("--option=" + STRICT_GLOBBER + "=true"));
    stores = command.createStoreFactory();
    options = command.getOptions().with(STRICT_GLOBBER, "true");
    template = new SourceTemplate(stores.resolveLocation(job.source()), job.getPlaceholders());
  }

  /**
   * Passes each load that no earlier call found to {@code starter}, or its error to the handler.
   */
  void routeNewLoads(Consumer<JobSpec> starter, BiConsumer<JobSpec, Exception> errorHandler)
      throws IOException {
    Location base = template.getBase();
    FileFilter baseFilter =
        new FileFilter(stores.openStore(base), base, options, ZoneId.systemDefault(), List.of());
    if (baseFilter.getStore() instanceof DirectoryStore store && !store.isDirectory(base.key())) {
      throw new CommandException(
          "The source directory %s does not exist.".formatted(Formatters.formatPath(base)));
    }
    for (Map<String, String> values : template.listValues(baseFilter)) {
      if (routedValues.contains(values)) {
        continue;
      }
      JobSpec load = job.withValues(values);
      try {
        job.validateValues(values);
        if (hasFiles(load)) {
          routedValues.add(values);
          starter.accept(load);
        }
      } catch (CommandException invalidValue) {
        routedValues.add(values);
        errorHandler.accept(load, invalidValue);
      } catch (IOException | RuntimeException e) {
        // The load fails on its source in the same way, and is retried with a backoff.
        routedValues.add(values);
        starter.accept(load);
      }
    }
  }

  boolean hasRoutedLoads() {
    return !routedValues.isEmpty();
  }

  private boolean hasFiles(JobSpec load) throws IOException {
    AtomicBoolean hasFiles = new AtomicBoolean();
    SourceLister.visitFiles(
        FileFilter.of(stores, load.source(), options, ZoneId.systemDefault(), List.of()),
        files -> {
          hasFiles.compareAndSet(false, files.stream().anyMatch(file -> file.size() > 0));
          return !hasFiles.get();
        });
    return hasFiles.get();
  }
}
