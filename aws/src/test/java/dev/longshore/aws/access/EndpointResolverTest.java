package dev.longshore.aws.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.options.OptionCatalog;
import dev.longshore.core.options.Options;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointResolverTest {
  private static final URI S3A_ENDPOINT = URI.create("http://127.0.0.1:1");
  private static final URI GLOBAL_ENDPOINT = URI.create("http://127.0.0.1:2");
  private static final URI SERVICE_ENDPOINT = URI.create("http://127.0.0.1:3");

  private final Configuration hadoop = new Configuration(false);

  @Test
  void amazonS3EndpointKeepsSdkDefaults() {
    hadoop.set("fs.s3a.endpoint", "s3.eu-west-1.amazonaws.com");
    EndpointResolver endpoints =
        new EndpointResolver(
            hadoop, createQueueOptions("https://sqs.eu-west-1.amazonaws.com/1/q"), Map.of());
    assertThat(
            List.of(
                endpoints.findSqsEndpoint(),
                endpoints.findStsEndpoint(),
                endpoints.findEndpoint("Sns")))
        .containsOnly(Optional.empty());
  }

  @Test
  void thirdPartyS3EndpointAppliesToAllServices() {
    hadoop.set("fs.s3a.endpoint", "127.0.0.1:1");
    hadoop.setBoolean("fs.s3a.connection.ssl.enabled", false);
    EndpointResolver endpoints = new EndpointResolver(hadoop, Options.NONE, Map.of());
    assertThat(
            List.of(
                endpoints.findS3Endpoint(),
                endpoints.findSqsEndpoint(),
                endpoints.findStsEndpoint(),
                endpoints.findEndpoint("Sns")))
        .containsOnly(Optional.of(S3A_ENDPOINT));
  }

  @Test
  void environmentVariablesTakePrecedenceExceptForS3() {
    hadoop.set("fs.s3a.endpoint", S3A_ENDPOINT.toString());
    EndpointResolver endpoints =
        new EndpointResolver(
            hadoop,
            Options.NONE,
            Map.of(
                "AWS_ENDPOINT_URL",
                GLOBAL_ENDPOINT.toString(),
                "AWS_ENDPOINT_URL_SQS",
                SERVICE_ENDPOINT.toString()));
    assertThat(endpoints.findS3Endpoint()).contains(S3A_ENDPOINT);
    assertThat(endpoints.findEndpoint("Sns")).contains(GLOBAL_ENDPOINT);
    assertThat(endpoints.findSqsEndpoint()).contains(SERVICE_ENDPOINT);
  }

  @Test
  void queueUrlHostOverridesSqsEndpoint() {
    hadoop.set("fs.s3a.endpoint", S3A_ENDPOINT.toString());
    assertThat(
            new EndpointResolver(
                    hadoop, createQueueOptions(SERVICE_ENDPOINT + "/queue/events"), Map.of())
                .findSqsEndpoint())
        .contains(SERVICE_ENDPOINT);
  }

  @ParameterizedTest
  @CsvSource({
    "sqs.eu-west-1.amazonaws.com, eu-west-1",
    "us-gov-west-1.queue.amazonaws.com, us-gov-west-1",
    "queue.amazonaws.com, us-east-1",
    "sqs.cn-north-1.amazonaws.com.cn, cn-north-1",
    "vpce-0a1b-2c3d.sqs.ap-southeast-2.vpce.amazonaws.com, ap-southeast-2",
    "127.0.0.1:3, given-region-1"
  })
  void regionResolvesFromQueueHostThenOption(String host, String region) {
    Options options =
        createQueueOptions("https://" + host + "/1/q.fifo")
            .with("cloudFiles.region", "given-region-1");
    assertThat(new EndpointResolver(hadoop, options, Map.of()).findConfiguredRegion())
        .contains(region);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"events", "arn:aws:sqs:us-east-1:123456789012:events", "https://127.0.0.1/"})
  void invalidQueueUrlIsRejected(String text) {
    assertThatThrownBy(() -> OptionCatalog.validateOptions(createQueueOptions(text)))
        .hasMessageContaining("cloudFiles.queueUrl: it must be a URL");
  }

  private static Options createQueueOptions(String url) {
    return Options.NONE.with("cloudFiles.queueUrl", url);
  }
}
