package dev.longshore.aws.access;

import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.apache.ApacheHttpClient;

/**
 * EMRFS, or S3A on the SDK v1. Only static keys are reused; otherwise the SDK's default credentials
 * chain applies.
 */
public record GenericS3Connector(Location directory, Configuration hadoop) implements S3Connector {
  private static final String S3A = "fs.s3a.";

  @Override
  public Configuration getSettings() {
    Configuration settings = new Configuration(hadoop);
    hadoop
        .getPropsWithPrefix(S3A + "bucket." + directory.authority() + ".")
        .forEach((key, value) -> settings.set(S3A + key, value));
    return settings;
  }

  @Override
  public AwsCredentialsProvider getCredentials() throws IOException {
    Configuration settings = getSettings();
    String key = readSecret(settings, "access.key");
    String secret = readSecret(settings, "secret.key");
    String token = readSecret(settings, "session.token");
    if (key.isEmpty() || secret.isEmpty()) {
      return DefaultCredentialsProvider.builder().build();
    }
    return StaticCredentialsProvider.create(
        token.isEmpty()
            ? AwsBasicCredentials.create(key, secret)
            : AwsSessionCredentials.create(key, secret, token));
  }

  @Override
  public ApacheHttpClient.Builder createHttpClientBuilder() {
    return ApacheHttpClient.builder();
  }

  @Override
  public Optional<String> findBucketRegion() {
    return Optional.empty();
  }

  private static String readSecret(Configuration settings, String name) throws IOException {
    char[] value = settings.getPassword(S3A + name);
    return value == null ? "" : new String(value).strip();
  }
}
