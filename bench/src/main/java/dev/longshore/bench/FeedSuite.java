package dev.longshore.bench;

import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.FeedService;
import dev.longshore.core.stream.IngestStream;
import dev.longshore.core.stream.StreamConfig;
import dev.longshore.core.stream.StreamOffset;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Many streams on one bucket through a shared feed, beside one stream that lists it. The streams
 * plan batches and read no rows, since 50 queries at once would measure the machine's cores.
 */
final class FeedSuite implements FileStoreFactory {
  private static final int STREAM_COUNT = 50;
  private static final int UPLOAD_COUNT = 9;

  /** Not a multiple of the poll interval, so that uploads fall on all its phases. */
  private static final long UPLOAD_INTERVAL_MILLIS = 2111;

  private final BenchmarkEnvironment environment;
  private final FileStoreFactory hadoopStores;
  private final DelayedStore feedStore = new DelayedStore();
  private final List<Future<?>> processes = new ArrayList<>();
  private final AtomicInteger idleStreamCount = new AtomicInteger();
  private final AtomicInteger batchCount = new AtomicInteger();
  private volatile boolean isStopped;

  /** The results while files arrive, after each stream's first listing. */
  private record Result(double listCallsPerMinute, List<Double> latencySeconds) {}

  FeedSuite(BenchmarkEnvironment environment) {
    this.environment = environment;
    hadoopStores =
        new HadoopFileStoreFactory(
            environment.spark.sparkContext().hadoopConfiguration(), Options.NONE);
  }

  void run() throws Exception {
    try (LoopbackS3 s3 = new LoopbackS3(environment.spark)) {
      Result alone = measureStreams(s3, 1, false);
      Result shared = measureStreams(s3, STREAM_COUNT, true);
      environment.report.printMetric(
          "LIST calls a minute, %d streams on a feed".formatted(STREAM_COUNT),
          Report.formatNumber(shared.listCallsPerMinute),
          "",
          "one stream's %s, within 10%%".formatted(Report.formatNumber(alone.listCallsPerMinute)),
          shared.listCallsPerMinute <= 1.1 * alone.listCallsPerMinute);
      printLatency("median", Timing.computeMedian(shared.latencySeconds));
      printLatency("maximum", Collections.max(shared.latencySeconds));
    }
  }

  private void printLatency(String statistic, double seconds) {
    environment.report.printMetric(
        "Upload to a batch in all %d streams, %s".formatted(STREAM_COUNT, statistic),
        Report.formatTime(seconds),
        "",
        "under 2 s",
        seconds < 2);
  }

  private Result measureStreams(LoopbackS3 s3, int streamCount, boolean usesFeed) throws Exception {
    int objectCount = environment.scaleCount(12_000);
    InMemoryBucket bucket = s3.createBucket(objectCount);
    Options options = Options.of(Map.of("cloudFiles.includeExistingFiles", "false"));
    isStopped = false;
    idleStreamCount.set(0);
    batchCount.set(0);
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      try {
        if (usesFeed) {
          Location feed =
              DelayedStore.ROOT.withKey(Location.of(environment.newDirectoryPath()).key());
          startFeed(createConfig(bucket, feed, Options.NONE), threads);
          options =
              options
                  .with("cloudFiles.useManagedFileEvents", "true")
                  .with("cloudFiles.fileEventsLocation", feed.toString());
        }
        for (int i = 0; i < streamCount; i++) {
          Location checkpoint = Location.of(environment.newDirectoryPath());
          StreamConfig config = createConfig(bucket, checkpoint, options);
          processes.add(threads.submit(() -> runStream(config)));
        }
        waitUntil(() -> idleStreamCount.get() == streamCount);
        return measureUploads(bucket, objectCount, streamCount);
      } finally {
        isStopped = true;
      }
    }
  }

  private Result measureUploads(InMemoryBucket bucket, int firstId, int streamCount)
      throws Exception {
    List<Double> latencies = new ArrayList<>();
    long listCallsBefore = bucket.listRequestCount.get() + feedStore.listRequestCount.get();
    long startTime = System.nanoTime();
    for (int i = 0; i < UPLOAD_COUNT; i++) {
      int expectedBatchCount = (i + 1) * streamCount;
      long uploadTime = System.nanoTime();
      bucket.putObject(InMemoryBucket.formatKey(firstId + i), firstId + i);
      waitUntil(() -> batchCount.get() >= expectedBatchCount);
      latencies.add((System.nanoTime() - uploadTime) / 1e9);
      Thread.sleep(Math.max(0, UPLOAD_INTERVAL_MILLIS - (long) (1000 * latencies.getLast())));
    }
    long listCalls =
        bucket.listRequestCount.get() + feedStore.listRequestCount.get() - listCallsBefore;
    return new Result(60e9 * listCalls / (System.nanoTime() - startTime), latencies);
  }

  /** Also throws the failure of a stream or of the feed. */
  private void waitUntil(Callable<Boolean> condition) throws Exception {
    Timing.waitUntil(() -> {
      for (Future<?> process : processes) {
        if (process.isDone()) {
          process.get();
        }
      }
      return condition.call();
    });
  }

  private StreamConfig createConfig(InMemoryBucket bucket, Location directory, Options options) {
    return new StreamConfig(
        bucket.getPath(),
        directory.resolve("sources/0/"),
        options,
        this,
        ZoneOffset.UTC,
        1,
        environment.newDirectoryPath());
  }

  private void startFeed(StreamConfig config, ExecutorService threads) throws IOException {
    FeedService feed = new FeedService(config);
    feed.runRound();
    processes.add(
        threads.submit(() -> {
          try (feed) {
            while (!isStopped) {
              feed.runRound();
            }
          }
          return true;
        }));
  }

  private boolean runStream(StreamConfig config) throws IOException {
    try (IngestStream stream = new IngestStream(config)) {
      Timing.checkState(stream.findNextBatchEnd(null).isEmpty(), "An existing file was planned");
      idleStreamCount.incrementAndGet();
      for (StreamOffset start = null; !isStopped; ) {
        Optional<StreamOffset> end = stream.findNextBatchEnd(start);
        if (end.isPresent()) {
          start = end.get();
          batchCount.incrementAndGet();
        }
      }
    }
    return true;
  }

  @Override
  public Location resolveLocation(String path) {
    return Location.parse(path);
  }

  @Override
  public FileStore openStore(Location location) throws IOException {
    return DelayedStore.ROOT.contains(location) ? feedStore : hadoopStores.openStore(location);
  }

  @Override
  public Optional<Provisioner> findProvisioner(Location directory) {
    return Optional.empty();
  }
}
