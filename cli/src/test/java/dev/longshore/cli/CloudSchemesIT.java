package dev.longshore.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.longshore.azure.testing.Azurite;
import dev.longshore.azure.testing.AzuriteContainer;
import dev.longshore.core.testing.LoopbackHttpServer;
import dev.longshore.gcp.testing.FakeBucket;
import dev.longshore.gcp.testing.FakeGoogleCloud;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command reads from, and keeps its table and checkpoint in, Azure and Google Cloud. */
class CloudSchemesIT {
  private final AzuriteContainer blobs = Azurite.getHttpInstance().createContainer();
  @AutoClose private final FakeGoogleCloud google = new FakeGoogleCloud();
  private final FakeBucket bucket = google.createBucket();
  private @TempDir Path workDirectory;

  @BeforeEach
  void writeSiteSettings() throws IOException {
    Configuration site = new Configuration(false);
    google.getFallbackSettings().forEach(site::set);
    try (Writer xml = Files.newBufferedWriter(workDirectory.resolve("core-site.xml"))) {
      site.writeXml(xml);
    }
  }

  private JsonNode runLongshore(Object... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(List.of(System.getProperty("longshore.root") + "/bin/longshore"));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    Stream.of(blobs.getHadoopSettings(), google.createHadoopSettings(workDirectory))
        .flatMap(settings -> settings.entrySet().stream())
        .forEach(setting -> command.add("--conf=" + setting));
    command.add("--json");
    Path log = workDirectory.resolve("log");
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(log.toFile());
    builder.environment().put("LONGSHORE_JAVA_OPTS", "-Xmx1g -XX:TieredStopAtLevel=1");
    builder.environment().put("HADOOP_CONF_DIR", workDirectory.toString());
    Process process = builder.start();
    byte[] output = process.getInputStream().readAllBytes();
    assertThat(process.onExit().join().exitValue())
        .as("%s%s", new String(output, UTF_8), Files.readString(log))
        .isZero();
    return LoopbackHttpServer.JSON.readTree(output);
  }

  @Test
  void loadsFromGoogleIntoATableOnAzure() throws IOException {
    bucket.putObject("in/a.json", "{\"id\":1}\n{\"id\":2}\n");
    assertThat(
            runLongshore("ingest", bucket.toLocation("in"), blobs.toLocation("table"))
                .path("rows")
                .asInt())
        .isEqualTo(2);
    assertThat(blobs.listBlobs().keySet()).anyMatch(key -> key.matches("table/part-.*parquet"));
  }

  @Tag("long")
  @Test
  void loadsFromAzureIntoATableOnGoogle() throws IOException {
    blobs.putBlob("in/a.json", "{\"id\":1}\n{\"id\":2}\n");
    assertThat(
            runLongshore("ingest", blobs.toLocation("in"), bucket.toLocation("table"))
                .path("rows")
                .asInt())
        .isEqualTo(2);
    blobs.putBlob("in/b.json", "{\"id\":3}\n");
    assertThat(
            runLongshore("ingest", blobs.toLocation("in"), bucket.toLocation("table"))
                .path("rows")
                .asInt())
        .isOne();
    assertThat(bucket.listKeys()).anyMatch(key -> key.matches("table/part-.*parquet"));
  }
}
