package dev.longshore.e2e.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.e2e.cloud.TestStream;
import dev.longshore.sftp.testing.SftpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar reads an SFTP server through the source, SQL and the command line. */
class SftpIT {
  private static SftpServer server;
  private static SparkSession spark;

  private @TempDir Path directory;
  private Path landing;
  private String url;

  @BeforeAll
  static void startServer(@TempDir Path keyDirectory) throws IOException {
    server = new SftpServer(keyDirectory);
    spark = TestStream.startSpark();
  }

  @AfterAll
  static void stopServer() throws IOException {
    spark.stop();
    server.close();
  }

  @BeforeEach
  void createSource() throws IOException {
    landing = Files.createDirectories(directory.resolve("landing"));
    url = server.getUrl(SftpServer.USER, landing);
    Files.writeString(landing.resolve("a.json"), "{\"id\":1}\n{\"id\":2}\n");
  }

  @Test
  void streamReadsEachFileOnceAndMovesIt() throws Exception {
    Path archive = directory.resolve("archive");
    TestStream stream =
        new TestStream(url, directory + "/checkpoint", directory.toString(), server.getOptions())
            .withOption("cloudFiles.schemaLocation", directory + "/checkpoint")
            .withOption("cloudFiles.cleanSource", "MOVE")
            .withOption(
                "cloudFiles.cleanSource.moveDestination", server.getUrl(SftpServer.USER, archive))
            .withOption("cloudFiles.cleanSource.retentionDuration", "0 seconds")
            .withOption("cloudFiles.cleanSource.waitForCompletion", "true");
    stream.runAvailableNow(spark);
    Files.writeString(landing.resolve("b.json"), "{\"id\":3}\n");
    Files.writeString(landing.resolve("c.json.filepart"), "{\"id\":");
    stream.runAvailableNow(spark);

    assertThat(stream.readIds(spark)).containsExactlyInAnyOrder(1, 2, 3);
    assertThat(archive.toFile().list()).containsExactlyInAnyOrder("a.json", "b.json");
    assertThat(landing.toFile().list()).containsExactly("c.json.filepart");
  }

  @Test
  void sqlReadsParquetWithTheSessionsCredentials() throws IOException {
    spark.range(3).coalesce(1).write().parquet(landing + "/parquet");
    SparkSession session = spark.newSession();
    session.conf().set("cloudFiles.sftp.password", server.getPassword());
    String query = "SELECT id FROM read_files('%s/parquet', format => 'parquet')".formatted(url);
    assertThatThrownBy(() -> session.sql(query).collectAsList())
        .hasMessageContaining("CF_SFTP_HOST_KEY_REJECTED");

    session.conf().set("cloudFiles.sftp.hostKeyFingerprint", server.getFingerprint("rsa"));

    assertThat(session.sql(query).as(Encoders.LONG()).collectAsList())
        .containsExactlyInAnyOrder(0L, 1L, 2L);
  }

  @Test
  @Tag("long")
  void ingestLoadsATableAndStoresNoSecret() throws IOException {
    Path table = directory.resolve("table");
    ProcessBuilder ingest =
        new ProcessBuilder(BuildOutputs.ROOT + "/bin/longshore", "ingest", url, table.toString());
    ingest.environment().put("LONGSHORE_CACHE", "off");
    for (Map.Entry<String, String> option : server.getOptions().entrySet()) {
      ingest.command().addAll(List.of("-o", option.toString()));
    }

    String output = Processes.runToCompletion(ingest);

    assertThat(
            spark
                .read()
                .parquet(table + "/*.parquet")
                .select("id")
                .as(Encoders.LONG())
                .collectAsList())
        .containsExactlyInAnyOrder(1L, 2L);
    String secret = server.getPrivateKey().lines().toList().get(4);
    assertThat(output).doesNotContain(secret);
    for (Path file : LocalFiles.listFiles(table)) {
      assertThat(new String(Files.readAllBytes(file), ISO_8859_1)).doesNotContain(secret);
    }
  }
}
