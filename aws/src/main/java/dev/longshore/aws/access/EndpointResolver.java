package dev.longshore.aws.access;

import dev.longshore.aws.s3.AmazonHosts;
import dev.longshore.core.options.AwsOptions;
import dev.longshore.core.options.Options;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Resolves service endpoints. An empty result selects the SDK's default regional endpoint. */
public final class EndpointResolver {

  private final Configuration s3a;
  private final Options options;
  private final Map<String, String> environment;

  EndpointResolver(Configuration s3a, Options options, Map<String, String> environment) {
    this.s3a = s3a;
    this.options = options;
    this.environment = environment;
  }

  Optional<URI> findS3Endpoint() {
    return findS3aEndpoint().or(() -> findSdkEndpoint("S3"));
  }

  Optional<URI> findSqsEndpoint() {
    Optional<URI> queueEndpoint =
        options
            .find(AwsOptions.QUEUE_URL)
            .filter(url -> !AmazonHosts.isAmazonHost(url) || url.getAuthority().contains(".vpce."))
            .map(url -> URI.create(url.getScheme() + "://" + url.getAuthority()));
    return findSdkEndpoint("Sqs").or(() -> queueEndpoint).or(this::findThirdPartyEndpoint);
  }

  Optional<URI> findStsEndpoint() {
    return options
        .find(AwsOptions.STS_ENDPOINT)
        .map(host -> toUri(host, true))
        .or(() -> findEndpoint("Sts"));
  }

  /** Returns the endpoint of {@code service}, capitalized as in {@code aws.endpointUrlSns}. */
  Optional<URI> findEndpoint(String service) {
    return findSdkEndpoint(service).or(this::findThirdPartyEndpoint);
  }

  /** Returns whether the S3 endpoint is operated by Amazon. */
  public boolean isAmazonS3() {
    return findThirdPartyEndpoint().isEmpty();
  }

  /** Returns whether the SQS endpoint is only inferred from a third-party S3 endpoint. */
  public boolean isSqsEndpointInferred() {
    return !isAmazonS3()
        && findSdkEndpoint("Sqs").isEmpty()
        && !options.isSet(AwsOptions.QUEUE_URL);
  }

  /** Returns the region from the options or the Hadoop configuration. */
  Optional<String> findConfiguredRegion() {
    return options
        .find(AwsOptions.QUEUE_URL)
        .flatMap(AmazonHosts::findRegion)
        .or(() -> options.find(AwsOptions.REGION))
        .or(() ->
            stripToOptional(s3a.get("fs.s3a.endpoint.region")).filter(name -> !name.equals("sdk")));
  }

  Optional<String> findDefaultRegion() {
    return stripToOptional(System.getProperty("aws.region"))
        .or(() -> stripToOptional(environment.get("AWS_REGION")));
  }

  /** Credentials for a third-party S3 endpoint must not be sent to Amazon. */
  private Optional<URI> findThirdPartyEndpoint() {
    return findS3Endpoint().filter(url -> !AmazonHosts.isAmazonHost(url));
  }

  private Optional<URI> findS3aEndpoint() {
    boolean isSecure = s3a.getBoolean("fs.s3a.connection.ssl.enabled", true);
    return stripToOptional(s3a.get("fs.s3a.endpoint")).map(host -> toUri(host, isSecure));
  }

  /** The SDK reads these variables only since 2.28, and Hadoop 3.4.1 depends on 2.24. */
  private Optional<URI> findSdkEndpoint(String service) {
    return stripToOptional(System.getProperty("aws.endpointUrl" + service))
        .or(() ->
            stripToOptional(
                environment.get("AWS_ENDPOINT_URL_" + service.toUpperCase(Locale.ROOT))))
        .or(() -> stripToOptional(System.getProperty("aws.endpointUrl")))
        .or(() -> stripToOptional(environment.get("AWS_ENDPOINT_URL")))
        .map(host -> toUri(host, true));
  }

  private static URI toUri(String host, boolean isSecure) {
    return URI.create(host.contains("://") ? host : (isSecure ? "https://" : "http://") + host);
  }

  private static Optional<String> stripToOptional(@Nullable String setting) {
    return Optional.ofNullable(setting).map(String::strip).filter(text -> !text.isEmpty());
  }
}
