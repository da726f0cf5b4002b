package dev.longshore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.MotoProxy;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.JsonKeys;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.core.store.Keys;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Commands whose every path is in a bucket. */
class S3Test {
  private static final MotoProxy PROXY = new MotoProxy();

  private final String bucket = Moto.createBucket();

  @AfterAll
  static void stopProxy() {
    PROXY.close();
  }

  private static CommandResult runLongshore(String... arguments) {
    Stream<String> settings =
        PROXY.getS3aSettings().entrySet().stream().map(setting -> "--conf=" + setting);
    return CommandResult.runLongshore(Stream.concat(Stream.of(arguments), settings).toArray());
  }

  @Test
  void commandsAcceptEveryS3Scheme() {
    Moto.putObject(bucket, "in/a.json", "{\"id\": 10}");
    runLongshore("ingest", "s3://" + bucket + "/in", "s3://" + bucket + "/table").assertSuccess();
    Moto.putObject(bucket, "in/b.json", "{\"id\": 11}");
    assertThat(
            runLongshore("verify", "s3n://" + bucket + "/table")
                .assertExitCode(ExitCode.CHECK_FAILED)
                .out())
        .contains("not-ingested  s3://" + bucket + "/in/b.json");
    runLongshore("backfill", "s3://" + bucket + "/table").assertSuccess();

    assertThat(
            runLongshore("ingest", "s3a://" + bucket + "/in", "s3n://" + bucket + "/table")
                .assertSuccess()
                .out())
        .startsWith("Loaded 1 row from 1 file");

    runLongshore("verify", "s3a://" + bucket + "/table").assertSuccess();
    Dataset<Row> table =
        TestTables.getSparkSession()
            .read()
            .format("delta")
            .options(PROXY.getS3aSettings())
            .load("s3a://" + bucket + "/table");
    assertThat(TestTables.collectRows(table, "id")).containsExactlyInAnyOrder("10", "11");
  }

  @Test
  void notificationsAreSetUpListedAndTornDown() {
    String source = "s3://" + bucket + "/in";
    String queue =
        runLongshore("notifications", "setup", source, "nightly", "--json")
            .assertSuccess()
            .parseJson()
            .at("/0/queue")
            .asText();
    assertThat(Moto.SQS.listQueues().queueUrls())
        .anyMatch(url -> url.endsWith(Keys.getName(queue)));
    assertThat(JsonKeys.collectKeys(runLongshore("notifications", "list", source, "--json")))
        .contains(
            "[]/streamId string",
            "[]/path string",
            "[]/queue string",
            "[]/details/bucketName string",
            "[]/details/eventFilter string",
            "[]/details/queueUrl string",
            "[]/details/topicArn string",
            "[]/details/subscriptionArn string");
    assertThat(runLongshore("notifications", "list", "s3://" + bucket).assertSuccess().out())
        .contains("nightly", queue);
    runLongshore("notifications", "teardown", "s3://" + bucket)
        .assertExitCode(ExitCode.CHECK_FAILED);

    runLongshore("notifications", "teardown", source).assertSuccess();

    assertThat(runLongshore("notifications", "list", source, "--json").assertSuccess().parseJson())
        .isEmpty();
    assertThat(Moto.SQS.listQueues().queueUrls())
        .noneMatch(url -> url.endsWith(Keys.getName(queue)));
    runLongshore("notifications", "list", "/tmp")
        .assertError(ExitCode.FAILED, "has no notifications");
  }

  @Test
  void doctorReportsCostsPolicyAndConflictingRule() {
    String source = "s3://" + bucket + "/in";
    Moto.putObject(bucket, "in/a.json", "{}");
    JsonNode diagnosis = runLongshore("doctor", source, "--json").assertSuccess().parseJson();
    assertThat(diagnosis.at("/advice/mode").asText()).isEqualTo("notifications");
    assertThat(diagnosis.at("/advice/notificationCost").isNumber()).isTrue();
    assertThat(diagnosis.get("iamPolicy").toString())
        .contains("s3:GetObject", bucket + "/in/*")
        .doesNotContain("sqs:");
    assertThat(runLongshore("doctor", source, "--every", "1m").assertSuccess().out())
        .contains("Recommended: listing", "about $0.22 a month");

    String existingQueueArn = Moto.getQueueAttribute(Moto.createQueue(), "QueueArn");
    Moto.S3.putBucketNotificationConfiguration(request ->
        request
            .bucket(bucket)
            .notificationConfiguration(rules ->
                rules.queueConfigurations(rule ->
                    rule.id("theirs")
                        .queueArn(existingQueueArn)
                        .eventsWithStrings("s3:ObjectCreated:*"))));

    assertThat(
            runLongshore("doctor", source, "-o", "cloudFiles.useNotifications=true")
                .assertExitCode(ExitCode.CHECK_FAILED)
                .out())
        .containsPattern("failed +notifications .*theirs")
        .contains("sqs:");
    assertThat(runLongshore("doctor", source).assertSuccess().out())
        .containsPattern("note +notifications")
        .contains("Recommended: listing");
  }
}
