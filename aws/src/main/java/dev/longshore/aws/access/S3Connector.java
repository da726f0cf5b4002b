package dev.longshore.aws.access;

import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.http.apache.ApacheHttpClient;

/** The settings and credentials of Hadoop's S3 connector, reused for the other AWS clients. */
public interface S3Connector {
  /** Returns the Hadoop configuration with per-bucket overrides applied. */
  Configuration getSettings();

  AwsCredentialsProvider getCredentials() throws IOException;

  ApacheHttpClient.Builder createHttpClientBuilder() throws IOException;

  /** Returns the region that S3 reports for the bucket, if the connector can query it. */
  Optional<String> findBucketRegion() throws IOException;
}
