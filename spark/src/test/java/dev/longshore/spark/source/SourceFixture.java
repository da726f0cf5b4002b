package dev.longshore.spark.source;

import static dev.longshore.spark.TestSpark.getSession;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.TestFiles;
import dev.longshore.spark.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test with a source directory of JSON files, each with an {@code id}, and a checkpoint. */
public abstract class SourceFixture {
  @TempDir protected Path root;
  protected Path sourceDirectory;
  protected Path checkpoint;
  private final Set<String> modifiedSettings = new HashSet<>();

  @BeforeEach
  void createDirectories() throws IOException {
    sourceDirectory = Files.createDirectory(root.resolve("in"));
    checkpoint = root.resolve("checkpoint");
    setSessionConf("spark.longshore.indexDir", root.resolve("index"));
  }

  @AfterEach
  void resetSession() throws TimeoutException {
    for (StreamingQuery query : getSession().streams().active()) {
      query.stop();
    }
    modifiedSettings.forEach(getSession().conf()::unset);
  }

  /** Sets a session setting until the end of the test. */
  protected void setSessionConf(String key, Object value) {
    modifiedSettings.add(key);
    getSession().conf().set(key, value.toString());
  }

  protected Path writeJsonFile(String name, int... ids) {
    return TestFiles.writeFile(sourceDirectory.resolve(name), toJsonLines(ids).getBytes(UTF_8));
  }

  /** Writes a gzip file that ends inside its header. */
  protected Path writeCorruptFile(String name) {
    return TestFiles.writeFile(
        sourceDirectory.resolve(name), new byte[] {0x1f, (byte) 0x8b, 8, 0, 1});
  }

  protected static String toJsonLines(int... ids) {
    return IntStream.of(ids).mapToObj(id -> "{\"id\":" + id + "}\n").collect(Collectors.joining());
  }

  protected static String[] getIdsBelow(int count) {
    return IntStream.range(0, count).mapToObj(String::valueOf).toArray(String[]::new);
  }

  protected static DataStreamReader newIdReader() {
    return TestSpark.newStreamReader("json").schema("id INT");
  }

  protected DataStreamReader newInferringReader(String format) {
    return TestSpark.newStreamReader(format).option("cloudFiles.schemaLocation", root + "/schema");
  }

  protected Dataset<Row> loadSource(DataStreamReader reader) {
    return reader.load(sourceDirectory.toString());
  }

  /** Returns the rows of one AvailableNow run. */
  protected List<Row> runStream(DataStreamReader reader) throws StreamingQueryException {
    return runStream(loadSource(reader));
  }

  protected List<Row> runStream(Dataset<Row> stream) throws StreamingQueryException {
    return TestSpark.runAvailableNow(stream, checkpoint);
  }

  /** Runs the stream, calling the hook after each batch is planned and before it is read. */
  protected List<Row> runWithHook(Dataset<Row> stream, BeforeReadHook hook) throws Exception {
    List<Row> rows = new CopyOnWriteArrayList<>();
    newWriter(stream)
        .foreachBatch((Dataset<Row> batch, Long id) -> {
          hook.run();
          rows.addAll(batch.collectAsList());
        })
        .start()
        .awaitTermination();
    return rows;
  }

  /** A change to the source or to the sink. */
  protected interface BeforeReadHook {
    void run() throws IOException;
  }

  /** Leaves a batch in Spark's offset log that has not been read. */
  protected void planWithoutReading(Dataset<Row> stream) {
    assertThatThrownBy(() ->
            runWithHook(
                stream,
                () -> {
                  throw new IOException("sink is unavailable");
                }))
        .hasMessageContaining("sink is unavailable");
  }

  protected DataStreamWriter<Row> newWriter(Dataset<Row> stream) {
    return stream
        .writeStream()
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow());
  }

  /** Columns of {@code cloud_files_state}, with {@code name} for a file's name. */
  protected Dataset<Row> queryState(String... columns) {
    return getSession()
        .sql(
            "SELECT *, substring_index(path, '/', -1) name FROM cloud_files_state(?)",
            new Object[] {checkpoint.toString()})
        .selectExpr(columns);
  }

  /** Asserts on the outermost message, which is all that Python and most logs show. */
  protected static AbstractThrowableAssert<?, ?> assertFailsWith(
      ThrowingCallable call, String errorClass) {
    return assertThatThrownBy(call).hasMessageContaining("[" + errorClass + "]");
  }

  protected static List<String> listRelativePaths(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths
          .filter(Files::isRegularFile)
          .map(file -> directory.relativize(file).toString())
          .toList();
    }
  }
}
