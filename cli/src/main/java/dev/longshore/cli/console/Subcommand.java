package dev.longshore.cli.console;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.options.OptionCatalog;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import dev.longshore.spark.sql.OptionKeys;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options common to all commands, and the stores and printers configured by them. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public abstract class Subcommand implements Callable<Integer> {
  private static final String HADOOP_PREFIX = "spark.hadoop.";

  @Spec private CommandSpec spec;

  @Option(
      names = {"-o", "--option"},
      paramLabel = "KEY=VALUE",
      order = 100,
      description = "An option of the source, such as cloudFiles.schemaHints or a credential.")
  private Map<String, String> options = new LinkedHashMap<>();

  @Option(
      names = "--conf",
      paramLabel = "KEY=VALUE",
      order = 101,
      description = "A setting of Spark or Hadoop, such as fs.s3a.endpoint.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Option(names = "--json", order = 102, description = "Print JSON.")
  private boolean json;

  @Option(names = "--verbose", order = 103, description = "Show the log, and stack traces.")
  private boolean verbose;

  private boolean showsProgress = true;

  /** Disables progress bars, for a command that shares the terminal with others. */
  public final void hideProgress() {
    showsProgress = false;
  }

  public final boolean isVerbose() {
    return verbose;
  }

  public final boolean isJsonOutput() {
    return json;
  }

  protected final CommandLine getCommandLine() {
    return spec.commandLine();
  }

  protected final Printer getOut() {
    return new Printer(spec.commandLine().getOut());
  }

  /** Prints {@code result} as JSON with {@code --json}, and otherwise with {@code textPrinter}. */
  protected final void printResult(Object result, Consumer<Printer> textPrinter)
      throws IOException {
    if (json) {
      getOut().printJson(result);
    } else {
      textPrinter.accept(getOut());
    }
    getOut().flush();
  }

  protected final Printer getErr() {
    return new Printer(spec.commandLine().getErr());
  }

  protected final ProgressIndicator startProgress(String task) {
    return new ProgressIndicator(spec.commandLine().getErr(), task, showsProgress);
  }

  protected final ParameterException createUsageError(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  /** Returns the validated {@code -o} options. */
  public final Options getOptions() {
    Options provided = Options.of(options);
    if (!options.isEmpty()) {
      ConsoleLoggerProvider.registerSecrets(provided);
      try {
        OptionCatalog.validateOptions(provided);
        if (provided.get(SourceOptions.VALIDATE_OPTIONS)) {
          options.keySet().stream()
              .filter(key -> !key.contains("."))
              .forEach(this::validateOptionKey);
        }
      } catch (CloudFilesException e) {
        throw createUsageError(String.valueOf(e.getMessage()));
      }
    }
    return provided;
  }

  /** Rejects unknown unprefixed keys, which the source ignores because they may be Spark's. */
  private void validateOptionKey(String key) {
    String qualifiedKey = OptionKeys.toQualifiedKey(key);
    if (OptionCatalog.findOption(qualifiedKey).isPresent() && !qualifiedKey.equals(key)) {
      throw createUsageError("Unknown option %s. Did you mean %s?".formatted(key, qualifiedKey));
    } else if (!qualifiedKey.equals(key)) {
      OptionCatalog.validateOptions(Options.NONE.with(qualifiedKey, ""));
    }
  }

  /** Returns the {@code --conf} settings, with Hadoop keys under {@code spark.hadoop.}. */
  public final Map<String, String> getSparkSettings() {
    Map<String, String> merged = new LinkedHashMap<>();
    settings.forEach(
        (key, value) -> merged.put(key.startsWith("spark.") ? key : HADOOP_PREFIX + key, value));
    return merged;
  }

  /** Builds the Hadoop configuration as Spark would, including {@code spark-submit} settings. */
  protected final Configuration createHadoopConfiguration() {
    Map<String, String> merged = new HashMap<>();
    System.getProperties()
        .stringPropertyNames()
        .forEach(key -> merged.put(key, System.getProperty(key)));
    merged.putAll(getSparkSettings());
    Configuration hadoop = new Configuration();
    merged.forEach((key, value) -> {
      if (key.startsWith("spark.")) {
        hadoop.set(
            key.startsWith(HADOOP_PREFIX) ? key.substring(HADOOP_PREFIX.length()) : key, value);
      }
    });
    options.forEach(hadoop::set);
    return hadoop;
  }

  /** Returns the {@code stored} options, overridden by the {@code -o} options. */
  protected final Options mergeOptions(Map<String, String> stored) {
    Map<String, String> merged = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    merged.putAll(stored);
    merged.putAll(getOptions().asMap());
    return Options.of(merged);
  }

  public final FileStoreFactory createStoreFactory() {
    return createStoreFactory(getOptions());
  }

  protected final FileStoreFactory createStoreFactory(Options sourceOptions) {
    return new HadoopFileStoreFactory(createHadoopConfiguration(), sourceOptions);
  }
}
