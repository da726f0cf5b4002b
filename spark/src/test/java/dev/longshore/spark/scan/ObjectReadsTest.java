package dev.longshore.spark.scan;

import static dev.longshore.format.TestRows.assertRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.longshore.core.store.UnreadableFileException;
import dev.longshore.core.testing.FaultInjector;
import dev.longshore.core.testing.InMemoryObjectStore;
import dev.longshore.spark.source.InMemoryCloudProvider;
import dev.longshore.spark.source.SourceFixture;
import java.io.IOException;
import java.net.SocketException;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ObjectReadsTest extends SourceFixture {
  private final InMemoryObjectStore bucket = InMemoryCloudProvider.newBucket();

  private Dataset<Row> createObjectStream(int count) {
    IntStream.range(0, count).forEach(id -> bucket.putFile("in/" + id + ".json", toJsonLines(id)));
    return newIdReader().option("ignoreCorruptFiles", true).load(bucket.getRoot() + "in");
  }

  @Test
  void eachObjectCostsOneRequest() throws Exception {
    Dataset<Row> stream = createObjectStream(300);
    Queue<String> calls = new ConcurrentLinkedQueue<>();
    bucket.faults = (call, key) -> calls.add(key.endsWith(".json") ? call : "");
    assertRows(runStream(stream), getIdsBelow(300));
    assertThat(calls).filteredOn(call -> !call.isEmpty()).hasSize(300).containsOnly("open");
  }

  @Test
  void objectsOfOneTaskAreFetchedConcurrently() throws Exception {
    Dataset<Row> stream = createObjectStream(40);
    Set<String> opened = ConcurrentHashMap.newKeySet();
    bucket.faults =
        (call, key) -> {
          if (call.equals("open")) {
            opened.add(key);
            await().until(() -> opened.size() == 40);
          }
        };
    assertRows(runStream(stream), getIdsBelow(40));
  }

  @Test
  void storeFailureIsNotRetriedByTask() {
    Dataset<Row> stream = createObjectStream(1);
    AtomicInteger opened = new AtomicInteger();
    bucket.faults =
        (call, key) -> {
          if (call.equals("open")) {
            opened.incrementAndGet();
            throw new SocketException("Connection reset");
          }
        };
    assertFailsWith(() -> runStream(stream), "CF_FAILED_TO_READ_FILE");
    assertThat(opened).hasValue(1);
  }

  @Test
  void persistentStoreFailureIsNotCorruption() throws Exception {
    Dataset<Row> stream = createObjectStream(1);
    injectOpenFailure(new SocketException("Connection reset"));
    assertFailsWith(() -> runStream(stream), "CF_FAILED_TO_READ_FILE")
        .hasMessageContainingAll("in/0.json", "Connection reset");
    bucket.faults = FaultInjector.NONE;
    assertRows(runStream(stream), "0");
  }

  @Test
  @Timeout(60)
  void accessDenialWithNonSerializableCauseIsReported() {
    Dataset<Row> stream = createObjectStream(1);
    Exception nonSerializableCause = new Exception("403") {};
    injectOpenFailure(
        new UnreadableFileException(
            bucket.getLocation("in/0.json"), "access is denied", nonSerializableCause));
    assertFailsWith(() -> runStream(stream), "CF_FILE_UNREADABLE")
        .hasMessageContainingAll("access is denied", "longshore skip");
  }

  private void injectOpenFailure(IOException failure) {
    bucket.faults =
        (call, key) -> {
          if (call.equals("open")) {
            throw failure;
          }
        };
  }

  @Test
  void stopDuringBlockedReadSucceedsWithoutDataLoss() throws Exception {
    Dataset<Row> stream = createObjectStream(2);
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    AtomicBoolean isReading = new AtomicBoolean();
    bucket.faults =
        (call, key) -> {
          if (call.equals("open")) {
            isReading.set(true);
            released.join();
          }
        };
    StreamingQuery query = newWriter(stream).format("noop").start();
    await().untilTrue(isReading);
    query.stop();
    released.complete(true);
    assertThat(query.exception().isEmpty()).isTrue();
    assertRows(runStream(stream), "0", "1");
  }
}
