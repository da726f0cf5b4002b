package dev.longshore.e2e.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.MotoProxy;
import dev.longshore.azure.testing.Azurite;
import dev.longshore.azure.testing.AzuriteContainer;
import dev.longshore.azure.testing.FakeEntraId;
import dev.longshore.azure.testing.FakeEventGrid;
import dev.longshore.core.store.Location;
import dev.longshore.core.testing.LoopbackHttpServer;
import dev.longshore.core.testing.ServerProcess;
import dev.longshore.gcp.testing.FakeBucket;
import dev.longshore.gcp.testing.FakeGoogleCloud;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples in the cloud docs in PySpark, which ships no connectors. */
@Tag("long")
class CloudDocsExamplesIT {
  private static final String ROOT = System.getProperty("longshore.root");
  private final List<String> jars =
      new ArrayList<>(List.of(ROOT + "/bundle/target/longshore-bundle.jar"));
  private @TempDir Path tempDirectory;

  @Test
  void awsExampleLoadsOneRow() throws Exception {
    Moto.S3.createBucket(request -> request.bucket("shop"));
    Moto.putObject("shop", "orders/a.json", "{\"id\":1}");
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(jar -> jar.matches(".*/(hadoop-aws|software/amazon|reactive-streams)/.*"))
        .forEach(jars::add);
    try (MotoProxy proxy = new MotoProxy()) {
      assertLoadsOneRow(
          "aws.md", Location.parse("s3://shop/orders"), proxy.getS3aSettings(), Map.of());
    }
    assertThat(
            Moto.S3
                .getBucketNotificationConfiguration(request -> request.bucket("shop"))
                .topicConfigurations())
        .hasSize(1);
    assertThat(Moto.listKeys("shop", "state/commits/")).contains("state/commits/0");
  }

  @Test
  void azureExampleLoadsOneRow() throws Exception {
    AzuriteContainer blobs = Azurite.getHttpInstance().createContainer();
    blobs.putBlob("orders/a.json", "{\"id\":1}");
    try (FakeEventGrid eventGrid = new FakeEventGrid(Azurite.getHttpInstance())) {
      assertLoadsOneRow(
          "azure.md",
          blobs.toLocation("orders"),
          blobs.getHadoopSettings(),
          eventGrid.getOptions());
      assertThat(eventGrid.getSubscriptions()).hasSize(1);
    }
  }

  @Test
  void gcpExampleLoadsOneRow() throws Exception {
    try (FakeGoogleCloud google = new FakeGoogleCloud()) {
      FakeBucket bucket = google.createBucket();
      bucket.putObject("orders/a.json", "{\"id\":1}");
      Map<String, String> options =
          Map.of(
              "cloudFiles.projectId",
              FakeGoogleCloud.PROJECT,
              "cloudFiles.pubsubEndpoint",
              google.getUrl());
      assertLoadsOneRow(
          "gcp.md",
          bucket.toLocation("orders"),
          google.createHadoopSettings(tempDirectory),
          options);
      assertThat(bucket.getNotifications()).hasSize(1);
    }
  }

  /** Only the path, the endpoints and the values of the page's own options are replaced. */
  private void assertLoadsOneRow(
      String page, Location source, Map<String, String> hadoop, Map<String, String> options)
      throws Exception {
    String example = Files.readString(Path.of(ROOT, "docs", page)).split("```(python)?")[1];
    Map<String, String> replaced = new HashMap<>(options);
    replaced
        .keySet()
        .removeIf(
            key -> !example.contains(key) && !key.matches(".*(Endpoint|Host|connectionString)"));
    String load =
        ".options(**%s).load(\"%s\")"
            .formatted(LoopbackHttpServer.JSON.writeValueAsString(replaced), source);
    Path script =
        Files.writeString(
            tempDirectory.resolve("job.py"),
            "from pyspark.sql import SparkSession\nspark = SparkSession.builder.getOrCreate()\n"
                + example.replaceFirst("\\.load\\(.*\\)", Matcher.quoteReplacement(load))
                + "print('ids', [row.id for row in spark.read.parquet('tables/orders').collect()])\n");

    List<String> command =
        new ArrayList<>(List.of(ServerProcess.getToolPath("python/bin/spark-submit")));
    command.addAll(
        List.of("--master=local[2]", "--driver-memory=1g", "--conf=spark.ui.enabled=false"));
    hadoop.entrySet().forEach(setting -> command.add("--conf=spark.hadoop." + setting));
    command.addAll(List.of("--jars", String.join(",", jars), script.toString()));
    ProcessBuilder submit =
        new ProcessBuilder(command).directory(tempDirectory.toFile()).redirectErrorStream(true);
    submit
        .environment()
        .merge(
            "PATH",
            ServerProcess.getToolPath("python/bin"),
            (path, first) -> first + File.pathSeparator + path);
    submit.environment().put("JAVA_HOME", ServerProcess.getToolPath("jdk-17/lib/jvm"));
    submit.environment().put("AZURE_CLIENT_SECRET", FakeEntraId.SECRET);
    Process spark = submit.start();
    assertThat(new String(spark.getInputStream().readAllBytes(), UTF_8)).contains("ids ['1']");
    assertThat(spark.waitFor()).isZero();
  }
}
