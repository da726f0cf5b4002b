package dev.longshore.e2e.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.aws.IamPolicy;
import dev.longshore.aws.testing.IamPolicyEnforcer;
import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.MotoProxy;
import dev.longshore.aws.testing.ProxyRequest;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.e2e.LedgerTimes;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Streams that list S3, on a Spark that has hadoop-aws and only the settings for {@code s3a}. */
class S3IT {
  private final MotoProxy proxy = new MotoProxy();
  private final String bucket = Moto.createBucket();
  private final SparkSession spark = TestStream.createSession(proxy.getS3aSettings());
  private @TempDir Path tempDirectory;

  @AfterEach
  void closeProxy() {
    proxy.close();
  }

  @AfterAll
  static void stopSpark() {
    TestStream.startSpark().stop();
  }

  @Test
  void schemeMayChangeBetweenRuns() throws Exception {
    List<Integer> expected = new ArrayList<>();
    for (String scheme : List.of("s3", "s3n", "s3a")) {
      uploadFile(expected.size());
      expected.add(expected.size());
      String root = scheme + "://" + bucket;
      TestStream stream =
          new TestStream(
              root + "/in",
              root + "/checkpoint",
              tempDirectory.toString(),
              Map.of("cloudFiles.schemaLocation", root + "/schema"));
      stream.runAvailableNow(spark);
      assertThat(stream.readIds(spark)).containsExactlyInAnyOrderElementsOf(expected);
      assertThat(stream.readStateColumn(spark, "ingestion_state"))
          .hasSameSizeAs(expected)
          .containsOnly("INGESTED");
    }
    assertThat(Moto.listKeys(bucket, "schema/_schemas/")).containsExactly("schema/_schemas/0");
  }

  @Test
  void smallObjectUsesOneConditionalGetAndNoHead() throws Exception {
    List<String> keys = IntStream.range(0, 40).mapToObj(this::uploadFile).toList();
    TestStream stream = withLocalCheckpoint();
    stream.runAvailableNow(spark);

    assertThat(stream.readIds(spark)).hasSameSizeAs(keys).doesNotHaveDuplicates();
    assertThat(proxy.getRequests("GetObject"))
        .allMatch(proxyRequest -> proxyRequest.headers().containsKey("If-Match"))
        .extracting(ProxyRequest::getKey)
        .containsExactlyInAnyOrderElementsOf(keys);
    assertThat(proxy.getRequests("HeadObject"))
        .extracting(ProxyRequest::getKey)
        .doesNotContainAnyElementsOf(keys);
  }

  @Test
  void cleanUpMovesWithoutOverwritingUnderThePrintedPolicy() throws Exception {
    TestStream stream =
        createCleanupStream("MOVE", "0 seconds")
            .withOption("cloudFiles.cleanSource.moveDestination", "s3://" + bucket + "/done");
    IamPolicyEnforcer iam = enforcePrintedPolicy(stream);
    String reused = uploadFile(0);
    uploadFile(1);
    stream.runAvailableNow(spark);
    Moto.putObject(bucket, reused, "{\"id\":22}");
    stream.runAvailableNow(spark);

    assertThat(iam.getDeniedPermissions()).isEmpty();
    assertThat(stream.readIds(spark)).containsExactlyInAnyOrder(0, 1, 22);
    assertThat(Moto.listKeys(bucket, "in/")).isEmpty();
    assertThat(Moto.listKeys(bucket, "done/"))
        .hasSize(3)
        .contains("done/0/é +0.json", "done/1/é +1.json");
  }

  @Test
  void cleanUpDeletesOnlyWhatIsDueUnderThePrintedPolicy() throws Exception {
    TestStream stream =
        createCleanupStream("DELETE", "8 days").withOption("pathGlobFilter", "*.json");
    IamPolicyEnforcer iam = enforcePrintedPolicy(stream);
    Moto.putObject(bucket, "in/0/notes.txt", "unread");
    IntStream.range(0, 3).forEach(this::uploadFile);
    stream.runAvailableNow(spark);
    assertThat(Moto.listKeys(bucket, "in/")).hasSize(4);

    backdateCommits(stream, Duration.ofDays(9));
    String recent = uploadFile(3);
    stream.runAvailableNow(spark);
    assertThat(iam.getDeniedPermissions()).isEmpty();
    assertThat(stream.readIds(spark)).containsExactlyInAnyOrder(0, 1, 2, 3);
    assertThat(Moto.listKeys(bucket, "in/")).containsExactly("in/0/notes.txt", recent);
  }

  /** DELETE mode rejects a retention below 7 days. */
  private void backdateCommits(TestStream stream, Duration age) throws IOException {
    Configuration hadoop = new Configuration();
    proxy.getS3aSettings().forEach(hadoop::set);
    Location directory = Location.parse(stream.checkpoint() + "/sources/0/");
    FileStore store = new HadoopFileStoreFactory(hadoop, Options.NONE).openStore(directory);
    LedgerTimes.backdateCommits(store, directory, tempDirectory.resolve("index"), age);
  }

  private TestStream createCleanupStream(String mode, String retention) {
    String root = "s3a://" + bucket;
    return new TestStream(
        root + "/in/",
        root + "/checkpoint",
        tempDirectory.toString(),
        Map.of(
            "cloudFiles.schemaLocation",
            root + "/schema",
            "cloudFiles.cleanSource",
            mode,
            "cloudFiles.cleanSource.retentionDuration",
            retention,
            "cloudFiles.cleanSource.waitForCompletion",
            "true"));
  }

  private IamPolicyEnforcer enforcePrintedPolicy(TestStream stream) throws IOException {
    Options options = Options.of(stream.options());
    IamPolicyEnforcer iam =
        new IamPolicyEnforcer(
            IamPolicy.generateMinimalPolicy(
                Location.parse(stream.source()),
                options,
                new HadoopFileStoreFactory(new Configuration(), options),
                List.of(Location.parse(stream.checkpoint()))));
    proxy.addInterceptor(iam);
    return iam;
  }

  @Test
  void listVersionOneFallsBackToHadoopStore() throws Exception {
    spark.conf().set("fs.s3a.list.version", "1");
    TestStream stream = withLocalCheckpoint();
    for (int id = 0; id < 2; id++) {
      uploadFile(id);
      stream.runAvailableNow(spark);
    }
    assertThat(stream.readIds(spark)).containsExactlyInAnyOrder(0, 1);
    assertThat(proxy.getRequests("ListObjects"))
        .isNotEmpty()
        .noneMatch(proxyRequest -> proxyRequest.getQuery().containsKey("list-type"));
  }

  private TestStream withLocalCheckpoint() {
    return new TestStream(
        "s3://" + bucket + "/in",
        tempDirectory.resolve("checkpoint").toString(),
        tempDirectory.toString(),
        Map.of());
  }

  private String uploadFile(int id) {
    String key = "in/%d/é +%d.json".formatted(id % 2, id);
    Moto.putObject(bucket, key, "{\"id\":" + id + "}");
    return key;
  }
}
