package dev.longshore.aws.provision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.aws.access.AwsClients;
import dev.longshore.aws.access.GenericS3Connector;
import dev.longshore.aws.testing.MotoProxy;
import dev.longshore.aws.testing.ProxyRequest;
import dev.longshore.aws.testing.ProxyResponse;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class AwsCredentialsTest extends AwsProvisionerFixture {
  private static final String KEY = "cloudFiles.awsAccessKey=option-key";
  private static final String SECRET = "cloudFiles.awsSecretKey=option-secret";
  private static final String ROLE = "cloudFiles.roleArn=arn:aws:iam::123456789012:role/ingest";

  @Test
  void hadoopCredentialsStayOpenAfterProvisionerCloses() throws IOException {
    HadoopFileStoreFactory storage = new HadoopFileStoreFactory(hadoop, Options.NONE);
    try (Provisioner provisioner = storage.findProvisioner(toLocation(DIRECTORY)).orElseThrow()) {
      provisioner.setUpResources(streamId);
    }
    assertThat(storage.openStore(toLocation("")).statFile("absent")).isEmpty();
    assertThat(PROXY.getRequests())
        .extracting(ProxyRequest::getAccessKey)
        .containsOnly("hadoop-key");
  }

  @Test
  void genericConnectorUsesPerBucketKeys() throws IOException {
    hadoop.set("fs.s3a.bucket." + bucket + ".access.key", "bucket-key");
    try (AwsClients clients =
        new AwsClients(new GenericS3Connector(toLocation(DIRECTORY), hadoop), Options.NONE)) {
      clients.getSqsClient().listQueues();
    }
    assertThat(PROXY.getRequests())
        .extracting(ProxyRequest::getAccessKey)
        .containsExactly("bucket-key");
  }

  @Test
  void keyOptionsSignEveryRequest() throws IOException {
    createProvisioner(DIRECTORY, KEY, SECRET).setUpResources(streamId);
    assertThat(PROXY.getRequests())
        .extracting(ProxyRequest::getAccessKey)
        .containsOnly("option-key");
  }

  @Test
  void secretKeyWithoutAccessKeyIsRejected() {
    assertThatThrownBy(() -> createProvisioner(DIRECTORY, SECRET))
        .hasMessageContaining("CF_AMBIGUOUS_AUTH_OPTIONS_ERROR")
        .hasMessageNotContaining("option-secret");
  }

  @Test
  void roleIsAssumedOnceAtItsEndpoint() throws IOException {
    try (MotoProxy sts = new MotoProxy()) {
      createProvisioner(
              DIRECTORY,
              KEY,
              SECRET,
              ROLE,
              "cloudFiles.roleExternalId=outside",
              "cloudFiles.roleSessionName=nightly",
              "cloudFiles.stsEndpoint=" + sts.getEndpoint())
          .setUpResources(streamId);
      assertThat(sts.getRequests())
          .extracting(ProxyRequest::getAccessKey)
          .containsExactly("option-key");
      assertThat(sts.getRequests().get(0).getForm())
          .containsEntry("ExternalId", "outside")
          .containsEntry("RoleSessionName", "nightly");
    }
    assertThat(PROXY.getRequests())
        .isNotEmpty()
        .allMatch(proxyRequest -> proxyRequest.getAccessKey().startsWith("ASIA"));
  }

  @Test
  void deniedAssumeRoleIsReported() {
    PROXY.failRequests("AssumeRole", 9, 403, "AccessDenied");
    assertThatThrownBy(() -> createProvisioner(DIRECTORY, ROLE).setUpResources(streamId))
        .hasMessageContaining("denied sts:AssumeRole");
  }

  @Test
  void regionIsReadFromForbiddenHeadBucketResponse() throws IOException {
    hadoop.unset("fs.s3a.endpoint.region");
    PROXY.addInterceptor(
        "HeadBucket",
        9,
        (proxyRequest, next) ->
            ProxyResponse.of(403, "").withHeader("x-amz-bucket-region", "eu-west-1"));
    createProvisioner(DIRECTORY).checkConflicts();
    assertThat(PROXY.getRequests("GetBucketNotification"))
        .extracting(ProxyRequest::getRegion)
        .containsExactly("eu-west-1");
  }

  @Test
  void wrongRegionFailsBeforeAnyWrite() {
    PROXY.failRequests("GetBucketNotification", 1, 301, "PermanentRedirect");
    assertThatThrownBy(() ->
            createProvisioner(DIRECTORY, "cloudFiles.region=eu-west-1").setUpResources(streamId))
        .hasMessageContaining("not in eu-west-1. Set cloudFiles.region");
    assertThat(getWriteRequests()).isEmpty();
  }

  @Test
  void endpointWithoutSqsHasNoProvisioner() throws IOException {
    PROXY.addInterceptor(
        "GetQueueUrl",
        1,
        (proxyRequest, next) -> ProxyResponse.of(400, "<Error><Code>BadRequest</Code></Error>"));
    assertThat(
            new HadoopFileStoreFactory(hadoop, Options.NONE).findProvisioner(toLocation(DIRECTORY)))
        .isEmpty();
  }

  @Test
  void directoryBucketHasNoNotifications() throws IOException {
    assertThat(
            new HadoopFileStoreFactory(hadoop, Options.NONE)
                .findProvisioner(Location.parse("s3://a--use1-az4--x-s3/in/")))
        .isEmpty();
  }
}
