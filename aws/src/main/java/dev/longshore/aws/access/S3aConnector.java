package dev.longshore.aws.access;

import dev.longshore.aws.s3.BucketConnection;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.s3a.S3AUtils;
import org.apache.hadoop.fs.s3a.auth.CredentialProviderListFactory;
import org.apache.hadoop.fs.s3a.impl.AWSClientConfig;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.http.apache.ApacheHttpClient;

/** S3A on the SDK v2, whose credentials provider and proxy settings are reused directly. */
public record S3aConnector(Location directory, Configuration hadoop) implements S3Connector {
  @Override
  public Configuration getSettings() {
    return hasBucket() ? S3AUtils.propagateBucketOptions(hadoop, directory.authority()) : hadoop;
  }

  @Override
  public AwsCredentialsProvider getCredentials() throws IOException {
    return hasBucket()
        ? BucketConnection.of(directory, hadoop).getCredentials()
        : CredentialProviderListFactory.createAWSCredentialProviderList(null, hadoop);
  }

  @Override
  public ApacheHttpClient.Builder createHttpClientBuilder() throws IOException {
    Configuration settings = getSettings();
    return AWSClientConfig.createHttpClientBuilder(settings)
        .proxyConfiguration(
            AWSClientConfig.createProxyConfiguration(settings, directory.authority()));
  }

  @Override
  public Optional<String> findBucketRegion() throws IOException {
    return hasBucket()
        ? BucketConnection.of(directory, hadoop).findRegion(directory)
        : Optional.empty();
  }

  private boolean hasBucket() {
    return !directory.authority().isEmpty();
  }
}
