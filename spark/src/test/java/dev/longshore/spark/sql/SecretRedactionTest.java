package dev.longshore.spark.sql;

import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.getSession;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.spark.source.SourceFixture;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;

class SecretRedactionTest extends SourceFixture {
  private static final String SECRET = "hunter2";
  private static final Map<String, String> SECRETS =
      Map.of(
          "cloudFiles.awsSecretKey",
          SECRET,
          "cloudFiles.awsAccessKey",
          "id",
          "cloudFiles.clientSecret",
          SECRET,
          "cloudFiles.connectionString",
          SECRET,
          "cloudFiles.privateKey",
          SECRET,
          "fs.s3a.secret.key",
          SECRET);

  @Test
  void secretsAreAbsentFromPlanErrorProgressAndCheckpoint() throws Exception {
    writeJsonFile("a.json", 1);
    Dataset<Row> rows = loadSource(newInferringReader("json").options(SECRETS));
    assertThat(rows.queryExecution().toString()).contains("cloudFiles").doesNotContain(SECRET);
    assertThatThrownBy(() -> rows.select("absent")).message().doesNotContain(SECRET);
    assertThatThrownBy(rows::count).message().doesNotContain(SECRET);

    StreamingQuery query = newWriter(rows).format("noop").start();
    query.awaitTermination();
    assertThat(query.lastProgress().json()).doesNotContain(SECRET);
    writeCorruptFile("b.json.gz");
    assertThatThrownBy(() -> runStream(rows))
        .satisfies(failure ->
            assertThat(Throwables.getStackTrace(failure))
                .contains("CF_FILE_CORRUPT")
                .doesNotContain(SECRET));
    for (String name : listRelativePaths(root)) {
      assertThat(Files.readString(root.resolve(name), StandardCharsets.ISO_8859_1))
          .doesNotContain(SECRET);
    }
  }

  @Test
  void secretsAreAbsentFromBatchPlan() {
    writeJsonFile("a.json", 1);
    Dataset<Row> rows =
        getSession()
            .read()
            .format("cloudFiles")
            .option("cloudFiles.format", "json")
            .options(SECRETS)
            .load(sourceDirectory.toString());
    assertThat(rows.queryExecution().toString()).doesNotContain(SECRET);
  }

  @Test
  void credentialsInPathAreRejectedAndRedacted() {
    assertFailsWith(
            () -> newIdReader().load("s3a://id:" + SECRET + "@bucket/in"), "CF_SECRET_IN_PATH")
        .hasMessageNotContaining(SECRET);
  }

  @Test
  void redactedStreamKeepsMetadataColumn() throws Exception {
    writeJsonFile("a.json", 1);
    assertRows(
        runStream(loadSource(newIdReader().options(SECRETS)).select("id", "_metadata.file_name")),
        "1|a.json");
  }
}
