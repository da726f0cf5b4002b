package dev.longshore.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/** Measures S3 listing cost by object count, and the read throughput of tiny objects. */
final class S3Suite {
  private static final int MINUTES = 3;

  private final BenchmarkEnvironment environment;
  private final String plot;

  /** A stream that has committed all of a bucket. */
  private record CommittedStream(
      int size, InMemoryBucket bucket, BenchmarkSource source, Path checkpoint) {}

  /** The LIST calls and seconds of one trigger on a source of {@code size} objects. */
  record TriggerCost(int size, double calls, double seconds) {}

  S3Suite(BenchmarkEnvironment environment, String plot) {
    this.environment = environment;
    this.plot = plot;
  }

  void run() throws Exception {
    try (LoopbackS3 s3 = new LoopbackS3(environment.spark)) {
      measureTinyObjects(s3);
      List<CommittedStream> streams = new ArrayList<>();
      List<TriggerCost> sparkResult = new ArrayList<>();
      for (int size :
          IntStream.of(1000, 50_000, 200_000, 500_000).map(environment::scaleCount).toArray()) {
        CommittedStream stream = createCommittedStream(s3.createBucket(size), size);
        TriggerCost scan = measureSparkListing(stream);
        double longshoreResult = measureLongshoreListing(stream);
        environment.report.printTimes(
            "S3, %,d objects: complete scan".formatted(size),
            longshoreResult,
            scan.seconds,
            size == 500_000 ? 12 : 0);
        streams.add(stream);
        sparkResult.add(scan);
      }
      List<TriggerCost> longshoreResult = measureMinuteTriggers(streams);
      for (int i = 0; i < longshoreResult.size(); i++) {
        printCosts(longshoreResult.get(i), sparkResult.get(i));
      }
      if (!plot.isEmpty()) {
        Files.writeString(Path.of(plot), Plot.renderSvg(longshoreResult, sparkResult));
      }
      measureLateFile(streams.getLast());
      measureCountByState(
          createCommittedStream(
              s3.createBucket(environment.scaleCount(1_000_000)),
              environment.scaleCount(1_000_000)));
    }
  }

  private CommittedStream createCommittedStream(InMemoryBucket bucket, int size) throws Exception {
    CommittedStream stream =
        new CommittedStream(
            size,
            bucket,
            environment.inputs.createReadingSource(bucket.getPath()),
            environment.newDirectoryPath());
    Queries.commitWithoutReading(stream.source.loadWithLongshore(), stream.checkpoint);
    return stream;
  }

  /** Spark would take two hours over the larger bucket, so the rows are compared on a small one. */
  private void measureTinyObjects(LoopbackS3 s3) throws Exception {
    int sparkObjectCount = environment.scaleCount(150);
    BenchmarkComparison comparison =
        BenchmarkComparison.compareSources(
            environment,
            "Tiny S3 objects",
            environment.inputs.createReadingSource(s3.createBucket(sparkObjectCount).getPath()));
    int longshoreObjectCount = environment.scaleCount(30_000);
    InMemoryBucket bucket = s3.createBucket(longshoreObjectCount);
    BenchmarkSource source = environment.inputs.createReadingSource(bucket.getPath());
    BenchmarkComparison.Measurement longshoreResult =
        BenchmarkComparison.measureSource(
            environment, source::loadWithLongshore, source.getColumnNames());
    Timing.checkState(
        longshoreResult.digest().rowCount() == longshoreObjectCount,
        "Tiny objects were lost or repeated");
    environment.report.printRates(
        "Tiny S3 objects ingested",
        longshoreObjectCount / longshoreResult.seconds(),
        sparkObjectCount / comparison.spark().seconds(),
        100);
  }

  /** Measures one trigger, as for Spark. Under AvailableNow that is a full listing. */
  private static double measureLongshoreListing(CommittedStream stream) throws Exception {
    List<Double> triggers = new ArrayList<>();
    for (int run = 0; run < 3; run++) {
      StreamingQuery query =
          Queries.runAvailableNow(stream.source.loadWithLongshore(), stream.checkpoint);
      triggers.add(
          Queries.getProgress(query).stream()
              .mapToDouble(Queries::getDurationSeconds)
              .reduce(Double::sum)
              .orElseThrow());
    }
    return Timing.computeMedian(triggers);
  }

  /** A glob filter that matches nothing makes Spark list the objects without reading them. */
  private TriggerCost measureSparkListing(CommittedStream stream) throws Exception {
    StreamingQuery query =
        Queries.startQuery(
            stream.source.withOption("pathGlobFilter", "none").loadWithSpark(),
            environment.newDirectoryPath(),
            Trigger.ProcessingTime(0));
    try {
      // Its load() has listed once, which serves as the warm-up.
      long before = stream.bucket.listRequestCount.get();
      Timing.waitUntil(() -> !Queries.getProgress(query).isEmpty());
      return new TriggerCost(
          stream.size,
          (double) (stream.bucket.listRequestCount.get() - before),
          Queries.getDurationSeconds(Queries.getProgress(query).get(0)));
    } finally {
      query.stop();
    }
  }

  /** Runs all sizes concurrently, in real time, with one new file before each trigger. */
  private List<TriggerCost> measureMinuteTriggers(List<CommittedStream> streams) throws Exception {
    List<StreamingQuery> queries = new ArrayList<>();
    // Triggers fall on whole minutes, and all streams must have started before the same one.
    Timing.waitUntil(() -> LocalTime.now(ZoneOffset.UTC).getSecond() < 40);
    for (CommittedStream stream : streams) {
      queries.add(
          Queries.startQuery(
              stream.source.loadWithLongshore(),
              stream.checkpoint,
              Trigger.ProcessingTime("1 minute")));
    }
    awaitTriggers(queries, 2);
    streams.forEach(stream -> stream.bucket.listRequestCount.set(0));
    for (int minute = 1; minute <= MINUTES; minute++) {
      for (CommittedStream stream : streams) {
        stream.bucket.putObject(
            InMemoryBucket.formatKey(stream.size + minute), stream.size + minute);
      }
      awaitTriggers(queries, 2 + minute);
      for (StreamingQuery query : queries) {
        Timing.checkState(Queries.countInputRows(query) == minute, "A new file missed its trigger");
      }
    }
    List<TriggerCost> costs = new ArrayList<>();
    for (int i = 0; i < queries.size(); i++) {
      double seconds =
          Queries.getProgress(queries.get(i)).stream()
              .skip(2)
              .mapToDouble(
                  trigger -> trigger.durationMs().getOrDefault("latestOffset", 0L) / 1000.0)
              .average()
              .orElseThrow();
      costs.add(
          new TriggerCost(
              streams.get(i).size,
              streams.get(i).bucket.listRequestCount.get() / (double) MINUTES,
              seconds));
      queries.get(i).stop();
    }
    return costs;
  }

  private static void awaitTriggers(List<StreamingQuery> queries, int count) throws Exception {
    Timing.waitUntil(
        () -> queries.stream().allMatch(query -> Queries.getProgress(query).size() >= count));
  }

  private void printCosts(TriggerCost longshoreResult, TriggerCost sparkResult) {
    String workload = "S3, %,d objects: ".formatted(longshoreResult.size);
    environment.report.printMetric(
        workload + "LIST calls a 1-minute trigger",
        Report.formatNumber(longshoreResult.calls),
        Report.formatNumber(sparkResult.calls),
        "at most 15",
        longshoreResult.calls <= 15);
    environment.report.printTimes(
        workload + "time to find a new file", longshoreResult.seconds, sparkResult.seconds, 0);
  }

  /**
   * The worst case is a key just behind the incremental backfill, which starts at the first key.
   */
  private void measureLateFile(CommittedStream stream) throws Exception {
    StreamingQuery query =
        Queries.startQuery(
            stream.source.withOption("cloudFiles.backfillInterval", "1 minute").loadWithLongshore(),
            stream.checkpoint,
            Trigger.ProcessingTime(0));
    awaitTriggers(List.of(query), 2);
    stream.bucket.putObject(InMemoryBucket.formatKey(0) + ".late.json", 0);
    double seconds =
        Timing.measureOnce(() -> Timing.waitUntil(() -> Queries.countInputRows(query) == 1));
    query.stop();
    environment.report.printMetric(
        "S3, %,d objects: a file out of order, `backfillInterval` 1 minute".formatted(stream.size),
        Report.formatTime(seconds),
        "",
        "within the interval",
        seconds <= 60);
  }

  private void measureCountByState(CommittedStream stream) throws Exception {
    double seconds =
        Timing.measureWarm(() -> {
          List<Row> counts =
              environment
                  .queryFileState(stream.checkpoint)
                  .groupBy("ingestion_state")
                  .count()
                  .collectAsList();
          Timing.checkState(
              counts.equals(List.of(RowFactory.create("UNREAD", (long) stream.size))),
              "The state is " + counts);
        });
    environment.report.printMetric(
        "Count by state over %,d files".formatted(stream.size),
        Report.formatTime(seconds),
        "",
        "under 3 s",
        seconds < 3);
  }
}
