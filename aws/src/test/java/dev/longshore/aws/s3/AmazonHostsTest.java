package dev.longshore.aws.s3;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AmazonHostsTest {
  @ParameterizedTest
  @CsvSource({
    "s3.amazonaws.com, true",
    "s3.dualstack.eu-west-1.amazonaws.com, true",
    "s3.cn-north-1.amazonaws.com.cn, true",
    "bucket.vpce-0a1b-2c3d.s3.us-east-1.vpce.amazonaws.com, true",
    "s3-gateway-123.us-east-1.elb.amazonaws.com, false",
    "ec2-192-0-2-1.compute-1.amazonaws.com, false",
    "vpce-0a1b-2c3d.vpce-svc-0e4f.us-east-1.vpce.amazonaws.com, false",
    "s3.amazonaws.com.example, false",
    "127.0.0.1, false"
  })
  void isAmazonHostExcludesCustomerServers(String host, boolean expected) {
    assertThat(AmazonHosts.isAmazonHost(URI.create("https://" + host))).isEqualTo(expected);
  }
}
