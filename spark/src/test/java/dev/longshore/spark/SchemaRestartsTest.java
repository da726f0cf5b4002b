package dev.longshore.spark;

import static dev.longshore.format.TestFiles.writeFile;
import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.getSession;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.longshore.spark.source.SourceFixture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.UnknownFieldException;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SchemaRestartsTest extends SourceFixture {
  private static final String NEW_FIELDS =
      "UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_IN_RECORD_WITH_FILE_PATH";
  private final AtomicInteger starts = new AtomicInteger();

  @BeforeEach
  void inferSchemaAndWriteNewColumns() {
    writeJsonFile("a.json", 1);
    loadSource(newInferringReader("json"));
    writeFile(sourceDirectory.resolve("b.json"), "{\"id\":2,\"tier\":\"gold\"}");
    writeFile(sourceDirectory.resolve("c.json"), "{\"id\":3,\"zip\":\"001\"}");
  }

  private StreamingQuery startParquetQuery(Dataset<Row> rows) throws TimeoutException {
    starts.incrementAndGet();
    return newWriter(rows).format("parquet").option("path", root + "/out").start();
  }

  @Test
  void outerMessageNamesExceptionWrappedBySink() {
    assertFailsWith(
            () -> startParquetQuery(loadSource(newInferringReader("json"))).awaitTermination(),
            NEW_FIELDS)
        .hasMessageContaining("UnknownFieldException")
        .cause()
        .isInstanceOfSatisfying(
            UnknownFieldException.class, cause -> assertThat(cause.isRetryable()).isTrue());
  }

  @Test
  void oneRestartAddsAllNewColumnsOfBatch() throws Exception {
    SchemaRestarts.run(() -> startParquetQuery(loadSource(newInferringReader("json"))));
    assertThat(starts).hasValue(2);
    assertRows(
        getSession().read().parquet(root + "/out"),
        "1|null|null|null",
        "2|gold|null|null",
        "3|null|001|null");
  }

  @Test
  void unselectedNewColumnIsDetected() {
    assertFailsWith(
        () -> runStream(loadSource(newInferringReader("json")).select("id")), NEW_FIELDS);
  }

  @Test
  void nonRetryableFailureIsThrownWithoutRestart() {
    assertFailsWith(
            () ->
                SchemaRestarts.run(() ->
                    startParquetQuery(
                        loadSource(
                            newInferringReader("json")
                                .option("cloudFiles.schemaEvolutionMode", "failOnNewColumns")))),
            NEW_FIELDS)
        .hasMessageContaining("automatic retry: false");
    assertThat(starts).hasValue(1);
  }

  @Test
  void oldDataFrameKeepsItsSchemaAndFailsAgain() {
    Dataset<Row> old = loadSource(newInferringReader("json"));
    assertFailsWith(() -> runStream(old), NEW_FIELDS);
    assertFailsWith(() -> runStream(old), NEW_FIELDS).hasMessageContaining("Call load() again");
  }

  @Test
  void caughtSchemaErrorFailsStreamAndEvolvesSchema() throws Exception {

    assertFailsWith(
        () ->
            newWriter(loadSource(newInferringReader("json")))
                .foreachBatch((Dataset<Row> batch, Long id) -> {
                  catchThrowable(batch::collectAsList);
                })
                .start()
                .awaitTermination(),
        "CF_SINK_CAUGHT_NEW_FIELDS");
    assertThat(loadSource(newInferringReader("json")).columns()).contains("tier", "zip");
    assertRows(runStream(loadSource(newInferringReader("json")).select("id")), "1", "2", "3");
  }
}
