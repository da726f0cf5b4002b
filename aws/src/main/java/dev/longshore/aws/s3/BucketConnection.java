package dev.longshore.aws.s3;

import dev.longshore.core.Futures;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.FileSystems;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.S3AUtils;
import org.apache.hadoop.fs.s3a.api.RequestFactory;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ReflectionUtils;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * The connection to one bucket. It uses a private S3A instance, so credentials, endpoint, proxy and
 * encryption match Hadoop's, but the connection pool is not shared with the query's sink.
 */
public final class BucketConnection {
  private static final String S3A = "fs.s3a.";
  private static final int MIN_CONNECTIONS = 1024;
  private static final long MIN_PART_BYTES = 5L << 20;
  private static final long MAX_COPY_REQUEST_BYTES = 5_000_000_000L;
  private static final Map<CacheKey, BucketConnection> CONNECTIONS = new ConcurrentHashMap<>();

  /**
   * Includes the credentials settings, so that a restart with new credentials gets a new client.
   */
  private record CacheKey(
      String name, UserGroupInformation user, Map<String, String> s3a, String keyStores) {
    @Override
    public String toString() {
      return name;
    }
  }

  final S3Client client;

  /** Creates request builders with the encryption, ACL and access point settings applied. */
  final RequestFactory requests;

  final S3RequestExecutor executor;
  private final S3AFileSystem fs;

  private BucketConnection(S3AFileSystem fs) {
    this.fs = fs;
    client = fs.getS3AInternals().getAmazonS3Client("Longshore");
    requests = fs.getRequestFactory();
    executor = new S3RequestExecutor(fs.getConf());
  }

  /** Returns the cached connection for these settings. The location's file system must be S3A. */
  public static BucketConnection of(Location location, Configuration hadoop) throws IOException {
    CacheKey settings =
        new CacheKey(
            location.authority(),
            UserGroupInformation.getCurrentUser(),
            hadoop.getPropsWithPrefix(S3A),
            hadoop.get("hadoop.security.credential.provider.path", ""));
    try {
      return CONNECTIONS.computeIfAbsent(
          settings, absent -> Futures.callUnchecked(() -> openConnection(location, hadoop)));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static BucketConnection openConnection(Location location, Configuration hadoop)
      throws IOException {
    S3AFileSystem fs =
        (S3AFileSystem)
            ReflectionUtils.newInstance(FileSystems.getFileSystemClass(location, hadoop), null);
    URI uri = FileSystems.toPath(new Location("s3a", location.authority(), "")).toUri();
    fs.initialize(uri, tuneConfiguration(hadoop, location.authority()));
    return new BucketConnection(fs);
  }

  private static Configuration tuneConfiguration(Configuration hadoop, String name) {
    Configuration conf = S3AUtils.propagateBucketOptions(hadoop, name);
    String bucketPrefix = S3A + "bucket." + name + ".";
    int connections = conf.getInt(S3A + "connection.maximum", 0);
    conf.setInt(bucketPrefix + "connection.maximum", Math.max(connections, MIN_CONNECTIONS));
    // S3RequestExecutor retries; SDK retries would multiply the attempts.
    conf.setInt(bucketPrefix + "attempts.maximum", 0);
    conf.set(bucketPrefix + "input.stream.type", "classic");
    // The default auditor only labels S3A's own operations, and adds overhead to every request.
    if (conf.get(S3A + "audit.service.classname") == null
        && conf.get(S3A + "audit.execution.interceptors") == null) {
      conf.setBoolean(bucketPrefix + "audit.enabled", false);
    }
    conf.setBoolean(bucketPrefix + "audit.reject.out.of.span.operations", false);
    return conf;
  }

  /** Returns S3A's credentials provider, which the caller must not close. */
  public AwsCredentialsProvider getCredentials() {
    return fs.getS3AInternals().shareCredentials("Longshore");
  }

  /** S3 returns the region header even with a 3xx or 4xx status. */
  public Optional<String> findRegion(Location location) throws IOException {
    return executor
        .executeRequest(
            "find the region of",
            location,
            () -> {
              try {
                return client
                    .headBucket(request -> request.bucket(getBucketName()))
                    .sdkHttpResponse();
              } catch (S3Exception e) {
                if (e.statusCode() >= 500) {
                  throw e;
                }
                return e.awsErrorDetails().sdkHttpResponse();
              }
            })
        .firstMatchingHeader("x-amz-bucket-region");
  }

  /** Returns the bucket name, or its access point ARN. */
  String getBucketName() {
    return fs.getBucket();
  }

  /** Returns whether the configuration uses features that only S3A implements. */
  boolean needsS3a() {
    return fs.isCSEEnabled() || fs.getConf().getInt(S3A + "list.version", 2) == 1;
  }

  boolean isDirectoryBucket() {
    return S3Objects.isDirectoryBucket(getBucketName());
  }

  /** Third-party endpoints may ignore request conditions and list in any order. */
  boolean isAmazonS3() {
    return client
        .serviceClientConfiguration()
        .endpointOverride()
        .map(AmazonHosts::isAmazonHost)
        .orElse(true);
  }

  /**
   * Returns whether listings are known to be in UTF-8 byte order. Some S3-compatible servers list
   * depth first or by encrypted key, and no sample of pages proves that a server does not.
   */
  boolean hasOrderedListing() {
    return !isDirectoryBucket()
        && fs.getConf().getBoolean(S3A + "longshore.list.ordered", isAmazonS3());
  }

  boolean isConditionalCreateEnabled() {
    return fs.getConf().getBoolean(S3A + "create.conditional.enabled", true);
  }

  /** Uses S3A's threshold, since one large copy request would exceed the client's timeout. */
  boolean requiresMultipartCopy(long size) {
    long threshold = fs.getConf().getLongBytes(S3A + "multipart.threshold", 128L << 20);
    return fs.getConf().getBoolean(S3A + "multipart.uploads.enabled", true)
        && size > Math.max(MIN_PART_BYTES, Math.min(threshold, MAX_COPY_REQUEST_BYTES));
  }

  long getCopyPartSize() {
    long partSize = fs.getConf().getLongBytes(S3A + "multipart.size", 64L << 20);
    return Math.max(MIN_PART_BYTES, Math.min(partSize, MAX_COPY_REQUEST_BYTES));
  }

  boolean supportsBulkDelete() {
    return fs.getConf().getBoolean(S3A + "multiobjectdelete.enable", true);
  }
}
