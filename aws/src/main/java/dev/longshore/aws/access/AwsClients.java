package dev.longshore.aws.access;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.AwsOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryPolicy;
import software.amazon.awssdk.core.retry.RetryPolicy;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** The SDK clients of one source. They are created lazily and share one connection pool. */
public final class AwsClients implements Closeable {
  private static final int MIN_CONNECTIONS = 32;

  private final S3Connector connector;
  private final Options options;
  private final Configuration settings;
  private final EndpointResolver endpoints;
  private final String region;
  private final SdkHttpClient httpClient;
  private final AwsCredentialsProvider credentials;
  private final Map<Class<?>, SdkAutoCloseable> clientsByType = new LinkedHashMap<>();

  public AwsClients(S3Connector connector, Options options) throws IOException {
    this.connector = connector;
    this.options = options;
    settings = connector.getSettings();
    endpoints = new EndpointResolver(settings, options, System.getenv());
    AwsCredentialsProvider baseCredentials = resolveBaseCredentials();
    region = findRegion();
    int fetchParallelism = options.find(NotificationOptions.FETCH_PARALLELISM).orElse(0);
    httpClient =
        connector
            .createHttpClientBuilder()
            .maxConnections(MIN_CONNECTIONS + fetchParallelism)
            .build();
    credentials =
        options.isSet(AwsOptions.ROLE_ARN) ? assumeRole(baseCredentials) : baseCredentials;
  }

  public EndpointResolver getEndpoints() {
    return endpoints;
  }

  public String getRegion() {
    return region;
  }

  public S3Client getS3Client() {
    boolean isPathStyle = settings.getBoolean("fs.s3a.path.style.access", false);
    // S3A treats the global endpoint as valid for any region; here the region is known.
    Optional<URI> endpoint =
        endpoints.findS3Endpoint().filter(url -> !"s3.amazonaws.com".equals(url.getHost()));
    return getOrCreateClient(
        S3Client.class,
        () -> buildClient(S3Client.builder().forcePathStyle(isPathStyle), endpoint, credentials));
  }

  public SqsClient getSqsClient() {
    return getOrCreateClient(
        SqsClient.class,
        () -> buildClient(SqsClient.builder(), endpoints.findSqsEndpoint(), credentials));
  }

  public SnsClient getSnsClient() {
    return getOrCreateClient(
        SnsClient.class,
        () -> buildClient(SnsClient.builder(), endpoints.findEndpoint("Sns"), credentials));
  }

  public EventBridgeClient getEventBridgeClient() {
    return getOrCreateClient(
        EventBridgeClient.class,
        () ->
            buildClient(
                EventBridgeClient.builder(), endpoints.findEndpoint("EventBridge"), credentials));
  }

  private AwsCredentialsProvider resolveBaseCredentials() throws IOException {
    Optional<String> key = options.find(AwsOptions.ACCESS_KEY);
    Optional<String> secret = options.find(AwsOptions.SECRET_KEY);
    if (key.isEmpty() && secret.isEmpty()) {
      return connector.getCredentials();
    }
    if (key.orElse("").isBlank() || secret.orElse("").isBlank()) {
      throw new CloudFilesException(
          ErrorCode.CF_AMBIGUOUS_AUTH_OPTIONS_ERROR,
          "Set both %s and %s, or neither to use Hadoop's credentials."
              .formatted(AwsOptions.ACCESS_KEY, AwsOptions.SECRET_KEY));
    }
    return StaticCredentialsProvider.create(
        AwsBasicCredentials.create(key.orElseThrow().strip(), secret.orElseThrow().strip()));
  }

  private AwsCredentialsProvider assumeRole(AwsCredentialsProvider baseCredentials) {
    StsClient sts =
        getOrCreateClient(
            StsClient.class,
            () -> buildClient(StsClient.builder(), endpoints.findStsEndpoint(), baseCredentials));
    return StsAssumeRoleCredentialsProvider.builder()
        .stsClient(sts)
        .refreshRequest(request ->
            request
                .roleArn(options.get(AwsOptions.ROLE_ARN))
                .roleSessionName(options.get(AwsOptions.ROLE_SESSION_NAME))
                .externalId(options.find(AwsOptions.ROLE_EXTERNAL_ID).orElse(null)))
        .build();
  }

  private String findRegion() throws IOException {
    Optional<String> configured = endpoints.findConfiguredRegion();
    return (configured.isPresent() ? configured : connector.findBucketRegion())
        .or(endpoints::findDefaultRegion)
        .orElseThrow(() ->
            new CloudFilesException(
                ErrorCode.CF_REGION_NOT_FOUND_ERROR,
                "Cannot determine the region for notifications. Set %s to the bucket's region."
                    .formatted(AwsOptions.REGION)));
  }

  private synchronized <C extends SdkAutoCloseable> C getOrCreateClient(
      Class<C> type, Supplier<C> factory) {
    return type.cast(clientsByType.computeIfAbsent(type, absent -> factory.get()));
  }

  @SuppressWarnings("deprecation") // Its replacement is not in the SDK of Hadoop 3.4.1.
  private <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C buildClient(
      B builder, Optional<URI> endpoint, AwsCredentialsProvider credentialsProvider) {
    RetryPolicy retryPolicy =
        AwsRetryPolicy.defaultRetryPolicy().toBuilder()
            .numRetries(settings.getInt("fs.s3a.retry.limit", 7))
            .build();
    @SuppressWarnings(
        "UnnecessaryMethodReference") // Closing a client would close Hadoop's provider.
    AwsCredentialsProvider nonClosingProvider = credentialsProvider::resolveCredentials;
    endpoint.ifPresent(url -> builder.endpointOverride(url));
    builder.httpClient(httpClient);
    return builder
        .region(Region.of(region))
        .credentialsProvider(nonClosingProvider)
        .overrideConfiguration(configuration -> configuration.retryPolicy(retryPolicy))
        .build();
  }

  @Override
  public synchronized void close() {
    clientsByType.values().forEach(SdkAutoCloseable::close);
    httpClient.close();
  }
}
