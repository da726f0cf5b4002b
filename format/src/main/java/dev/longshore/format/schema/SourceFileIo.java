package dev.longshore.format.schema;

import dev.longshore.core.Clock;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.Location;
import dev.longshore.format.input.Compression;
import dev.longshore.format.scan.SplitOpener;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Opens the files of one source, on the driver or in a task. */
public final class SourceFileIo implements SplitOpenerFactory {
  private static final long serialVersionUID = 1L;

  /** Carries a Hadoop configuration to a task, as a broadcast or by value. */
  @FunctionalInterface
  public interface ConfigurationSupplier extends Serializable {
    Configuration getConfiguration();
  }

  private final ConfigurationSupplier hadoop;
  private final Options options;
  private final Location base;
  private transient volatile @Nullable SplitOpener splitOpener;

  public SourceFileIo(ConfigurationSupplier hadoop, Options options, Location base) {
    this.hadoop = hadoop;
    this.options = options.withoutSecrets();
    this.base = base;
  }

  public Configuration getHadoopConfiguration() {
    return hadoop.getConfiguration();
  }

  public HadoopFileStoreFactory getStoreFactory() {
    return new HadoopFileStoreFactory(hadoop.getConfiguration(), options);
  }

  /** Returns the source's options, without secrets. */
  public Options getOptions() {
    return options;
  }

  @Override
  public SplitOpener getSplitOpener() throws IOException {
    SplitOpener cached = splitOpener;
    if (cached == null) {
      long settleMillis = options.get(SourceOptions.SETTLE_TIME).toApproximateMillis();
      Compression compression = new Compression(hadoop.getConfiguration());
      cached =
          new SplitOpener(
              getStoreFactory().openStore(base), compression, settleMillis, Clock.SYSTEM);
      splitOpener = cached;
    }
    return cached;
  }
}
