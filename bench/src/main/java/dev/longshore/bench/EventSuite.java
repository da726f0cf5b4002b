package dev.longshore.bench;

import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.elasticmq.rest.sqs.SQSRestServer;
import org.elasticmq.rest.sqs.SQSRestServerBuilder;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** Notification mode on ElasticMQ: event throughput, and latency from upload to row. */
final class EventSuite {
  private static final int UPLOAD_COUNT = 21;
  private static final int SEND_BATCH_SIZE = 10;

  private final BenchmarkEnvironment environment;

  /** A stream that has listed its bucket, and was then stopped cleanly. */
  private record NotificationStream(
      SqsClient sqs,
      String queue,
      InMemoryBucket bucket,
      BenchmarkSource source,
      Path checkpoint) {}

  EventSuite(BenchmarkEnvironment environment) {
    this.environment = environment;
  }

  void run() throws Exception {
    SQSRestServer server =
        SQSRestServerBuilder.withInterface("127.0.0.1").withDynamicPort().start();
    String endpoint = "http://127.0.0.1:" + server.waitUntilStarted().localAddress().getPort();
    System.setProperty("aws.endpointUrlSqs", endpoint);
    try (LoopbackS3 s3 = new LoopbackS3(environment.spark);
        SqsClient sqs =
            SqsClient.builder()
                .endpointOverride(URI.create(endpoint))
                .region(Region.US_EAST_1)
                .httpClientBuilder(ApacheHttpClient.builder())
                .credentialsProvider(
                    StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy")))
                .build()) {
      int events = environment.scaleCount(50_000);
      measureRegistration(createStream(sqs, endpoint, s3.createBucket(1)), events);
      double rate =
          events / measureRegistration(createStream(sqs, endpoint, s3.createBucket(1)), events);
      environment.report.printMetric(
          "Events admitted from ElasticMQ",
          Report.formatNumber(rate) + "/s",
          "",
          "3,000/s",
          rate >= 3000);
      for (int committedCount :
          new int[] {environment.scaleCount(1000), environment.scaleCount(500_000)}) {
        double seconds =
            measureLatency(
                createStream(sqs, endpoint, s3.createBucket(committedCount)), committedCount);
        environment.report.printMetric(
            "Upload to row, median, after %,d files".formatted(committedCount),
            Report.formatTime(seconds),
            "",
            "under 1 s",
            seconds < 1);
      }
    } finally {
      server.stopAndWait();
    }
  }

  private NotificationStream createStream(SqsClient sqs, String endpoint, InMemoryBucket bucket)
      throws Exception {
    String queue =
        endpoint
            + URI.create(sqs.createQueue(request -> request.queueName(bucket.name)).queueUrl())
                .getPath();
    BenchmarkSource source =
        environment
            .inputs
            .createReadingSource(bucket.getPath())
            .withOption("cloudFiles.useNotifications", true)
            .withOption("cloudFiles.region", "us-east-1")
            .withOption("cloudFiles.queueUrl", queue);
    NotificationStream stream =
        new NotificationStream(sqs, queue, bucket, source, environment.newDirectoryPath());
    Queries.commitWithoutReading(source.loadWithLongshore(), stream.checkpoint);
    return stream;
  }

  /** Measures until the queue is empty: a message is deleted only after its file is registered. */
  private double measureRegistration(NotificationStream stream, int events) throws Exception {
    IntStream.range(0, events / SEND_BATCH_SIZE)
        .parallel()
        .forEach(request -> uploadObjects(stream, 1 + request * SEND_BATCH_SIZE, SEND_BATCH_SIZE));
    stream.bucket.listRequestCount.set(0);
    double seconds =
        Timing.measureOnce(() -> {
          StreamingQuery query =
              Queries.startQuery(
                  Queries.pruneAllFiles(stream.source.loadWithLongshore()),
                  stream.checkpoint,
                  Trigger.ProcessingTime(0));
          Timing.waitUntil(() -> !Queries.getProgress(query).isEmpty() && isQueueEmpty(stream));
          query.stop();
        });
    long registeredCount =
        environment
            .queryFileState(stream.checkpoint)
            .where("discovery_mode = 'NOTIFICATION'")
            .count();
    Timing.checkState(
        registeredCount == events - events % SEND_BATCH_SIZE,
        "Events registered " + registeredCount + " files");
    return seconds;
  }

  /** Throttled, because counting messages is slow in ElasticMQ. */
  private static boolean isQueueEmpty(NotificationStream stream) throws InterruptedException {
    Thread.sleep(250);
    return stream
        .sqs
        .getQueueAttributes(request ->
            request
                .queueUrl(stream.queue)
                .attributeNames(
                    QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
                    QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE))
        .attributes()
        .values()
        .stream()
        .allMatch("0"::equals);
  }

  private static double measureLatency(NotificationStream stream, int committedCount)
      throws Exception {
    BlockingQueue<Row> rows = new LinkedBlockingQueue<>();
    StreamingQuery query =
        Queries.startQuery(
            stream.source.loadWithLongshore(),
            stream.checkpoint,
            Trigger.ProcessingTime(0),
            batch -> rows.addAll(batch.collectAsList()));
    Random delays = new Random(1);
    List<Double> times = new ArrayList<>();
    for (int id = committedCount; id < committedCount + UPLOAD_COUNT; id++) {
      Thread.sleep(delays.nextInt(1000));
      long startTime = System.nanoTime();
      uploadObjects(stream, id, 1);
      Row row = rows.poll(1, TimeUnit.MINUTES);
      Timing.checkState(row != null && row.getLong(0) == id, "Upload " + id + " gave " + row);
      times.add((System.nanoTime() - startTime) / 1e9);
    }
    query.stop();
    return Timing.computeMedian(times);
  }

  private static void uploadObjects(NotificationStream stream, int first, int count) {
    List<SendMessageBatchRequestEntry> messages = new ArrayList<>();
    for (int id = first; id < first + count; id++) {
      stream.bucket.putObject(InMemoryBucket.formatKey(id), id);
      String event =
          """
          {"Records":[{"eventVersion":"2.1","eventSource":"aws:s3","awsRegion":"us-east-1","eventTime":"%s",\
          "eventName":"ObjectCreated:Put","userIdentity":{"principalId":"AWS:EXAMPLE"},\
          "requestParameters":{"sourceIPAddress":"127.0.0.1"},"s3":{"s3SchemaVersion":"1.0","configurationId":"bench",\
          "bucket":{"name":"%s","arn":"arn:aws:s3:::%<s"},"object":{"key":"%s","size":%d,"eTag":"%s","sequencer":"%016X"}}}]}\
          """
              .formatted(
                  Instant.now(),
                  stream.bucket.name,
                  InMemoryBucket.formatKey(id),
                  InputGenerator.formatReading(id).length(),
                  InMemoryBucket.computeETag(id),
                  id);
      messages.add(SendMessageBatchRequestEntry.builder().id("m" + id).messageBody(event).build());
    }
    stream.sqs.sendMessageBatch(request -> request.queueUrl(stream.queue).entries(messages));
  }
}
