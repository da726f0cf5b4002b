package dev.longshore.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** A read-only fake of S3 with realistic latency. It counts requests. */
final class LoopbackS3 implements AutoCloseable {
  private static final long LIST_MILLIS = 100;
  private static final long GET_MILLIS = 20;
  private static final String MODIFIED =
      DateTimeFormatter.RFC_1123_DATE_TIME.format(InMemoryBucket.MODIFIED.atZone(ZoneOffset.UTC));

  /** Hadoop caches a file system per bucket, so no bucket name is reused. */
  private static final AtomicInteger BUCKET_COUNTER = new AtomicInteger();

  private final Map<String, InMemoryBucket> buckets = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  /** Starts the server and points the session's S3A at it. */
  LoopbackS3(SparkSession spark) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxIdleConnections", "4096");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 4096);
    server.createContext("/", this::handleRequest);
    server.setExecutor(threads);
    server.start();
    configureS3a(spark, getEndpoint());
  }

  String getEndpoint() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  static void configureS3a(SparkSession spark, String endpoint) {
    Configuration hadoop = spark.sparkContext().hadoopConfiguration();
    hadoop.set("fs.s3a.endpoint", endpoint);
    hadoop.set("fs.s3a.endpoint.region", "us-east-1");
    hadoop.set("fs.s3a.path.style.access", "true");
    hadoop.set(
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
    hadoop.set("fs.s3a.longshore.list.ordered", "true");
    hadoop.set("fs.s3a.access.key", "dummy");
    hadoop.set("fs.s3a.secret.key", "dummy");
  }

  InMemoryBucket createBucket(int objects) {
    InMemoryBucket bucket = new InMemoryBucket("bench-" + BUCKET_COUNTER.incrementAndGet());
    IntStream.range(0, objects).forEach(id -> bucket.putObject(InMemoryBucket.formatKey(id), id));
    buckets.put(bucket.name, bucket);
    return bucket;
  }

  private void handleRequest(HttpExchange exchange) throws IOException {
    try (exchange) {
      String[] path = exchange.getRequestURI().getPath().split("/", 3);
      InMemoryBucket bucket = Objects.requireNonNull(buckets.get(path[1]));
      Map<String, String> query = parseQuery(exchange.getRequestURI().getRawQuery());
      if (query.containsKey("list-type")) {
        bucket.listRequestCount.incrementAndGet();
        Thread.sleep(LIST_MILLIS);
        sendResponse(exchange, 200, bucket.listObjects(query));
      } else if (path.length < 3 || path[2].isEmpty()) {
        sendResponse(exchange, 403, "<Error><Code>AccessDenied</Code></Error>");
      } else {
        bucket.readRequestCount.incrementAndGet();
        Thread.sleep(GET_MILLIS);
        serveObject(exchange, bucket.findObjectId(path[2]));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void serveObject(HttpExchange exchange, Optional<Integer> id) throws IOException {
    if (id.isEmpty()) {
      sendResponse(exchange, 404, "<Error><Code>NoSuchKey</Code></Error>");
      return;
    }
    exchange.getResponseHeaders().set("ETag", '"' + InMemoryBucket.computeETag(id.get()) + '"');
    exchange.getResponseHeaders().set("Last-Modified", MODIFIED);
    sendResponse(exchange, 200, InputGenerator.formatReading(id.get()));
  }

  private static void sendResponse(HttpExchange exchange, int status, String text)
      throws IOException {
    byte[] body = text.getBytes(UTF_8);
    if (exchange.getRequestMethod().equals("HEAD")) {
      // Without this, the JDK's server closes the connection, and the client must retry.
      exchange.getRequestBody().close();
      exchange.getResponseHeaders().set("Content-Length", Integer.toString(body.length));
      exchange.sendResponseHeaders(status, -1);
    } else {
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static Map<String, String> parseQuery(@Nullable String query) {
    return Stream.ofNullable(query)
        .flatMap(all -> Stream.of(all.split("&", 0)))
        .map(pair -> pair.split("=", 2))
        .collect(
            Collectors.toMap(
                pair -> pair[0], pair -> pair.length < 2 ? "" : URLDecoder.decode(pair[1], UTF_8)));
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
