package dev.longshore.core.stream;

import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.change.ChangePolicy;
import dev.longshore.core.ledger.LedgerIndex;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;

/**
 * The parameters that a host passes to a stream.
 *
 * @param loadPath as the user wrote it
 * @param sourceDirectory the source's directory in the checkpoint, such as {@code
 *     <checkpoint>/sources/0}
 * @param zone the default time zone of timestamps in options
 * @param taskSlots how many tasks the engine runs at once
 * @param indexRoot a directory on local disk, such as {@link LedgerIndex#getDefaultRoot}
 */
public record StreamConfig(
    String loadPath,
    Location sourceDirectory,
    Options options,
    FileStoreFactory stores,
    ZoneId zone,
    int taskSlots,
    Path indexRoot,
    Clock clock,
    ExecutorFactory executorFactory,
    ChangePolicy changePolicy) {

  /** Creates the stream's executors. The stream shuts down each {@link ExecutorService}. */
  @FunctionalInterface
  public interface ExecutorFactory {
    Executor createExecutor(String name, int size);
  }

  /** With the real clock and real threads. */
  public StreamConfig(
      String loadPath,
      Location sourceDirectory,
      Options options,
      FileStoreFactory stores,
      ZoneId zone,
      int taskSlots,
      Path indexRoot) {
    this(
        loadPath,
        sourceDirectory,
        options,
        stores,
        zone,
        taskSlots,
        indexRoot,
        Clock.SYSTEM,
        Futures::createThreadPool,
        ChangePolicy.STOP);
  }

  public StreamConfig withChangePolicy(ChangePolicy policy) {
    return new StreamConfig(
        loadPath,
        sourceDirectory,
        options,
        stores,
        zone,
        taskSlots,
        indexRoot,
        clock,
        executorFactory,
        policy);
  }
}
