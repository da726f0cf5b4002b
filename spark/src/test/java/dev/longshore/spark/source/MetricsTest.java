package dev.longshore.spark.source;

import static dev.longshore.format.TestFiles.writeFile;
import static dev.longshore.spark.TestSpark.getSession;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Gauge;
import dev.longshore.core.testing.InMemoryObjectStore;
import dev.longshore.format.shim.ScalaCollections;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.metrics.source.Source;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.SourceProgress;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;

class MetricsTest extends SourceFixture {
  private StreamingQuery runToCompletion(DataStreamReader reader) throws Exception {
    StreamingQuery query = newWriter(loadSource(reader)).format("noop").start();
    query.awaitTermination();
    return query;
  }

  @Test
  void progressReportsDecreasingBacklog() throws Exception {
    IntStream.range(0, 3).forEach(id -> writeJsonFile(id + ".json", id, id));
    List<SourceProgress> progress =
        Stream.of(
                runToCompletion(newIdReader().option("cloudFiles.maxFilesPerTrigger", 1))
                    .recentProgress())
            .map(batch -> batch.sources()[0])
            .toList();
    assertThat(progress)
        .extracting(SourceProgress::description)
        .containsOnly("CloudFilesSource[" + sourceDirectory + "]");
    assertThat(progress)
        .extracting(
            SourceProgress::numInputRows,
            it -> it.metrics().get("numFilesOutstanding"),
            it -> it.metrics().get("numBytesOutstanding"))
        .containsExactly(tuple(2L, "2", "36"), tuple(2L, "1", "18"), tuple(2L, "0", "0"));
  }

  @Test
  void progressCountsRescuedRowsAndSkippedFiles() throws Exception {
    writeFile(sourceDirectory.resolve("a.json"), "{\"id\":\"x\"}", "{\"id\":1}", "{\"id\":\"y\"}");
    writeCorruptFile("b.json.gz");
    StreamingQuery query =
        runToCompletion(
            newIdReader()
                .option("rescuedDataColumn", "rescued")
                .option("ignoreCorruptFiles", true));
    assertThat(query.lastProgress().sources()[0].metrics())
        .containsEntry("numRescuedRows", "2")
        .containsEntry("numRowsRead", "3")
        .containsEntry("numFilesSkipped", "1");
  }

  @Test
  void gaugesAreRegisteredWhileQueryRuns() throws Exception {
    writeCorruptFile("a.json.gz");
    StreamingQuery query =
        loadSource(newIdReader().option("ignoreCorruptFiles", true))
            .writeStream()
            .format("noop")
            .queryName("gauged")
            .start();
    query.processAllAvailable();
    Map<String, Gauge<?>> gauges = new HashMap<>();
    getRegisteredSources()
        .forEach(source -> source.metricRegistry().getGauges().forEach(gauges::put));
    assertThat(gauges.keySet()).isEqualTo(query.lastProgress().sources()[0].metrics().keySet());
    assertThat(gauges.get("numFilesSkipped").getValue()).isEqualTo(1L);
    query.stop();
    assertThat(getRegisteredSources()).isEmpty();
  }

  @Test
  void documentationListsAllNotificationModeMetrics() throws Exception {
    InMemoryObjectStore bucket = InMemoryCloudProvider.newBucket();
    bucket.putFile("in/a.json", toJsonLines(1));
    StreamingQuery query =
        newIdReader()
            .option("cloudFiles.useNotifications", true)
            .load(bucket.getRoot() + "in")
            .writeStream()
            .format("noop")
            .start();
    String manual =
        Files.readString(Path.of(System.getProperty("longshore.root"), "docs/metrics.md"));
    List<String> documented =
        Pattern.compile("(?m)^\\| `(\\w+)` \\|(?!.*Present only (with|in) a feed)")
            .matcher(manual)
            .results()
            .map(row -> row.group(1))
            .toList();
    await()
        .ignoreExceptionsInstanceOf(NullPointerException.class)
        .untilAsserted(() ->
            assertThat(query.lastProgress().sources()[0].metrics()).containsOnlyKeys(documented));
  }

  private static List<Source> getRegisteredSources() {
    return ScalaCollections.toList(
        getSession()
            .sparkContext()
            .env()
            .metricsSystem()
            .getSourcesByName("longshore.gauged.0.source"));
  }
}
