package dev.longshore.aws;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class IamPolicyTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Options NOTIFICATION_OPTIONS =
      Options.NONE.with("cloudFiles.useNotifications", "true");

  @Test
  void documentedPolicyMatchesGeneratedPolicy() throws IOException {
    String page = Files.readString(Path.of(System.getProperty("longshore.root"), "docs/aws.md"));
    String documented = page.replaceFirst("(?s).*?```json\n(.*?)```.*", "$1");
    Options options = NOTIFICATION_OPTIONS.with("cloudFiles.region", "us-east-1");
    assertThat(JSON.readTree(documented))
        .isEqualTo(generatePolicy("s3://shop/orders", options, "s3://shop/state"));
  }

  @Test
  void listingModeGrantsOnlyReadActions() throws IOException {
    assertThat(listGrants("s3n://shop/orders", Options.NONE))
        .containsExactly(
            "s3:GetObject arn:aws:s3:::shop/orders/*", "s3:ListBucket arn:aws:s3:::shop");
  }

  @Test
  void wildcardsInDirectoryNameAreEscaped() throws IOException {
    assertThat(listGrants("s3://shop/a*?${b}", Options.NONE))
        .contains("s3:GetObject arn:aws:s3:::shop/a${*}${?}${$}{b}/*");
  }

  @Test
  void deleteModeGrantsDeleteAndCheckpointRead() throws IOException {
    Options options =
        Options.NONE
            .with("cloudFiles.cleanSource", "DELETE")
            .with("cloudFiles.cleanSource.otherCheckpoints", "/local, s3://state/b");
    assertThat(listGrants("s3://shop/", options))
        .containsExactlyInAnyOrder(
            "s3:DeleteObject arn:aws:s3:::shop/*",
            "s3:GetObject arn:aws:s3:::shop/*",
            "s3:GetObject arn:aws:s3:::state/b/*",
            "s3:ListBucket arn:aws:s3:::shop",
            "s3:ListBucket arn:aws:s3:::state");
  }

  @Test
  void queueUrlOmitsCreateActions() throws IOException {
    Options options =
        NOTIFICATION_OPTIONS.with(
            "cloudFiles.queueUrl", "https://sqs.cn-north-1.amazonaws.com.cn/42/events");
    assertThat(listGrants("s3://shop/", options))
        .containsExactlyInAnyOrder(
            "s3:GetObject arn:aws-cn:s3:::shop/*",
            "s3:ListBucket arn:aws-cn:s3:::shop",
            "s3:GetBucketNotification arn:aws-cn:s3:::shop",
            "sqs:ReceiveMessage arn:aws-cn:sqs:cn-north-1:42:events",
            "sqs:DeleteMessage arn:aws-cn:sqs:cn-north-1:42:events",
            "sqs:GetQueueAttributes arn:aws-cn:sqs:cn-north-1:42:events");
  }

  private static List<String> listGrants(String source, Options options) throws IOException {
    List<String> grants = new ArrayList<>();
    for (JsonNode statement :
        generatePolicy(source, options, "/local/checkpoint").path("Statement")) {
      for (JsonNode action : statement.path("Action")) {
        statement.path("Resource").forEach(arn -> grants.add(action.asText() + " " + arn.asText()));
      }
    }
    return grants;
  }

  private static JsonNode generatePolicy(String source, Options options, String checkpoint)
      throws IOException {
    HadoopFileStoreFactory storage = new HadoopFileStoreFactory(new Configuration(), options);
    return JSON.readTree(
        IamPolicy.generateMinimalPolicy(
            Location.parse(source), options, storage, List.of(Location.parse(checkpoint))));
  }

  @Test
  void directoryBucketsGrantSessionsInsteadOfObjectActions() throws IOException {
    String source = "s3://in--use1-az4--x-s3/orders";
    String checkpoint = "s3://state--use1-az4--x-s3/a";
    assertThat(generatePolicy(source, NOTIFICATION_OPTIONS, checkpoint).path("Statement"))
        .isEqualTo(
            JSON.readTree(
                """
                [{"Sid": "WriteSession", "Effect": "Allow", "Action": ["s3express:CreateSession"],
                  "Resource": ["arn:aws:s3express:*:*:bucket/state--use1-az4--x-s3"]},
                 {"Sid": "ReadSession", "Effect": "Allow", "Action": ["s3express:CreateSession"],
                  "Resource": ["arn:aws:s3express:*:*:bucket/in--use1-az4--x-s3"],
                  "Condition": {"StringEquals": {"s3express:SessionMode": "ReadOnly"}}}]\
                """));
    Options deleting = Options.NONE.with("cloudFiles.cleanSource", "DELETE");
    assertThat(generatePolicy(source, deleting, checkpoint).findValuesAsText("Sid"))
        .containsExactly("WriteSession");
  }
}
