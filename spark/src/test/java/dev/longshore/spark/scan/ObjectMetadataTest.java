package dev.longshore.spark.scan;

import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.getSession;
import static dev.longshore.spark.TestSpark.newStreamReader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.testing.InMemoryObjectStore;
import dev.longshore.spark.source.InMemoryCloudProvider;
import dev.longshore.spark.source.SourceFixture;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code _object_metadata} and the {@code file} format. */
class ObjectMetadataTest extends SourceFixture {
  private final InMemoryObjectStore bucket = InMemoryCloudProvider.newBucket();
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();

  @BeforeEach
  void putObjects() {
    bucket.putFile("in/é 1%+.json", toJsonLines(1, 2));
    bucket.putFile("in/b.json", toJsonLines(3));
    bucket.faults =
        (call, key) -> {
          if (key.endsWith(".json")) {
            requests.add(call);
          }
        };
  }

  private Dataset<Row> readBucket(String schema) {
    return getSession()
        .read()
        .format("cloudFiles")
        .option("cloudFiles.format", "json")
        .schema(schema)
        .load(bucket.getRoot() + "in");
  }

  @Test
  void streamLooksUpEachFileOnce() throws Exception {
    Dataset<Row> stream = newIdReader().load(bucket.getRoot() + "in");
    assertThat(stream.columns()).containsExactly("id");
    assertRows(
        runStream(
            stream
                .select("*", "_object_metadata")
                .selectExpr(
                    "id",
                    "_object_metadata.mime_type",
                    "_object_metadata.user_metadata:key::string",
                    "_object_metadata.tags")),
        "1|text/plain|in/é 1%+.json|null",
        "2|text/plain|in/é 1%+.json|null",
        "3|text/plain|in/b.json|null");
    assertThat(requests).containsExactlyInAnyOrder("open", "open", "stat", "stat");
  }

  @Test
  void columnResolvesInFiltersJoinsAndSql() {
    assertRows(
        readBucket("id INT")
            .select("id")
            .where("_object_metadata.user_metadata:key::string = 'in/b.json'"),
        "3");
    Dataset<Row> joined =
        getSession()
            .sql(
                ("SELECT a.id, b._OBJECT_METADATA.mime_type FROM read_files('%1$sin') a"
                        + " JOIN read_files('%1$sin') b ON a.id = b.id + 2")
                    .formatted(bucket.getRoot()));
    assertThat(joined.columns()).containsExactly("id", "mime_type");
    assertRows(joined, "3|text/plain");
  }

  @Test
  void dataColumnTakesPrecedence() {
    assertRows(
        readBucket("id INT, _object_metadata STRING").select("_object_metadata").distinct(),
        "null");
    assertRows(
        readBucket("id INT, _metadata STRING").select("_object_metadata.mime_type").distinct(),
        "text/plain");
  }

  @Test
  void localFileHasNoneAndOtherSourcesLackTheColumn() throws Exception {
    writeJsonFile("a.json", 1);
    assertRows(runStream(loadSource(newIdReader()).select("id", "_object_metadata")), "1|null");
    assertThatThrownBy(() ->
            getSession()
                .read()
                .schema("id INT")
                .json(sourceDirectory.toString())
                .select("_object_metadata"))
        .hasMessageContaining("UNRESOLVED_COLUMN");
  }

  @Test
  void fileFormatSendsNoRequestForAFile() throws Exception {
    Dataset<Row> stream = newStreamReader("file").load(bucket.getRoot() + "in");
    assertThat(stream.columns()).containsExactly("path", "size", "modification_time", "file");
    List<Row> rows =
        runStream(
            stream
                .where("size < 10")
                .selectExpr("path", "size", "unix_millis(modification_time)", "file"));
    var file = bucket.files.get("in/b.json").info();
    assertRows(
        rows,
        "%1$sin/b.json|9|%2$d|{%1$sin/b.json|0|9|application/json|%3$s}"
            .formatted(bucket.getRoot(), file.modificationTime(), file.versionTag()));
    assertThat(requests).isEmpty();
    assertRows(queryState("ingestion_state", "row_count"), "INGESTED|1", "INGESTED|1");
  }
}
