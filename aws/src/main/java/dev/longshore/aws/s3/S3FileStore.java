package dev.longshore.aws.s3;

import dev.longshore.core.Futures;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.HttpStatusException;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectMetadata;
import dev.longshore.core.store.ObjectStore;
import dev.longshore.core.store.ObjectStore.ListRequest;
import dev.longshore.core.store.ObjectStore.ListingPage;
import dev.longshore.core.store.RemovalResult;
import dev.longshore.core.store.ResumableInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.Tag;

/** One bucket on Amazon S3 or an S3-compatible endpoint. */
public final class S3FileStore implements ObjectStore {
  private static final List<String> SYSTEM_HEADERS =
      List.of(
          "Content-Length",
          "Last-Modified",
          "Content-Encoding",
          "Content-Language",
          "Content-Disposition",
          "Cache-Control",
          "x-amz-storage-class",
          "x-amz-version-id",
          "x-amz-server-side-encryption");

  private final BucketConnection bucket;
  private final Location root;

  S3FileStore(BucketConnection bucket, Location root) {
    this.bucket = bucket;
    this.root = root;
  }

  /** Returns empty if the configuration requires S3A, as client-side encryption does. */
  public static Optional<FileStore> createIfSupported(Location location, Configuration hadoop)
      throws IOException {
    BucketConnection bucket = BucketConnection.of(location, hadoop);
    return bucket.needsS3a()
        ? Optional.empty()
        : Optional.of(new S3FileStore(bucket, location.withKey("")));
  }

  @Override
  public Location getRoot() {
    return root;
  }

  @Override
  public boolean exposesPartialFiles() {
    return false;
  }

  @Override
  public boolean supportsRangeListing() {
    return bucket.hasOrderedListing();
  }

  @Override
  public ListingPage listObjects(ListRequest request) throws IOException {
    if (!bucket.isDirectoryBucket()) {
      return listPage(request);
    }
    // A directory bucket accepts only prefixes that end with a slash.
    String prefix = request.prefix();
    String directory = prefix.substring(0, prefix.lastIndexOf('/') + 1);
    ListingPage page =
        listPage(
            new ListRequest(
                directory, "", request.isDelimited(), request.maxKeys(), request.pageToken()));
    return new ListingPage(
        page.files().stream().filter(file -> file.key().startsWith(prefix)).toList(),
        page.directories().stream().filter(key -> key.startsWith(prefix)).toList(),
        page.nextPageToken());
  }

  private ListingPage listPage(ListRequest request) throws IOException {
    try {
      return executeRequest(
          "list", request.prefix(), () -> ListingInterceptor.listPage(bucket, request));
    } catch (HttpStatusException e) {
      if (e.hasErrorCode("AccessDenied")) {
        throw new IOException(
            "Cannot list %s: access is denied. Grant s3:ListBucket on the bucket."
                .formatted(getLocation(request.prefix())),
            e);
      }
      if (e.hasErrorCode("NoSuchKey") && bucket.isDirectoryBucket()) {
        return new ListingPage(List.of(), List.of(), null);
      }
      throw e;
    }
  }

  @Override
  public Optional<FileInfo> statFile(String key) throws IOException {
    return S3Objects.isDirectoryMarker(key)
        ? Optional.empty()
        : headObject(key).map(head -> toFileInfo(key, head));
  }

  @Override
  public Optional<ObjectMetadata> readObjectMetadata(String key) throws IOException {
    HeadObjectResponse head = headObject(key).orElse(null);
    return head == null
        ? Optional.empty()
        : Optional.of(
            new ObjectMetadata(
                head.contentType(),
                S3Objects.toVersionTag(head.eTag()),
                head.metadata(),
                ObjectMetadata.selectProperties(
                    SYSTEM_HEADERS,
                    name -> head.sdkHttpResponse().firstMatchingHeader(name).orElse(null)),
                readTagsIfPermitted(key)));
  }

  private @Nullable Map<String, String> readTagsIfPermitted(String key) throws IOException {
    try {
      List<Tag> tags = readTags(key);
      return tags == null ? null : tags.stream().collect(Collectors.toMap(Tag::key, Tag::value));
    } catch (HttpStatusException e) {
      if (e.hasErrorCode("AccessDenied") || AwsErrors.isKeyNotFound(e)) {
        return null;
      }
      throw e;
    }
  }

  /** Returns null if the bucket does not support tags. */
  @Nullable List<Tag> readTags(String key) throws IOException {
    if (bucket.isDirectoryBucket()) {
      return null;
    }
    try {
      return executeRequest(
          "call s3:GetObjectTagging on",
          key,
          () ->
              bucket
                  .client
                  .getObjectTagging(request -> request.bucket(bucket.getBucketName()).key(key))
                  .tagSet());
    } catch (HttpStatusException e) {
      if (AwsErrors.isUnsupported(e)) {
        return null;
      }
      throw e;
    }
  }

  Optional<HeadObjectResponse> headObject(String key) throws IOException {
    HeadObjectRequest request = bucket.requests.newHeadObjectRequestBuilder(key).build();
    return executeIfExists("look up", key, () -> bucket.client.headObject(request));
  }

  static FileInfo toFileInfo(String key, HeadObjectResponse head) {
    return new FileInfo(
        key,
        head.contentLength(),
        S3Objects.toEpochMillis(head.lastModified()),
        S3Objects.toVersionTag(head.eTag()));
  }

  @Override
  public InputStream openFile(FileInfo file, long offset) throws IOException {
    Location location = getLocation(file.key());
    return new ResumableInputStream(
        location, file.size(), offset, new S3ObjectReader(bucket, location, file));
  }

  @Override
  public Optional<byte[]> readFile(String key) throws IOException {
    GetObjectRequest request = bucket.requests.newGetObjectRequestBuilder(key).build();
    return executeIfExists(
        "read", key, () -> bucket.client.getObjectAsBytes(request).asByteArrayUnsafe());
  }

  @Override
  public boolean createFile(String key, byte[] content) throws IOException {
    return writeIfAbsent(
        key,
        condition ->
            putObject(
                createPutRequest(key, content).overrideConfiguration(condition).build(), content));
  }

  /**
   * Runs {@code write} with {@code If-None-Match}, or without it if the endpoint does not support
   * that header. A HEAD request comes first unless the endpoint is known to enforce the condition.
   *
   * @return false if {@code key} exists or another precondition of the request failed
   */
  boolean writeIfAbsent(String key, Futures.IoConsumer<AwsRequestOverrideConfiguration> write)
      throws IOException {
    boolean isConditional = bucket.isConditionalCreateEnabled();
    boolean isEnforced = isConditional && bucket.isAmazonS3();
    if (!isEnforced && headObject(key).isPresent()) {
      return false;
    }
    try {
      try {
        write.accept(isConditional ? RequestConditions.requireAbsent() : RequestConditions.NONE);
      } catch (HttpStatusException e) {
        if (!isConditional || !AwsErrors.isUnsupported(e)) {
          throw e;
        }
        if (isEnforced && headObject(key).isPresent()) {
          return false;
        }
        write.accept(RequestConditions.NONE);
      }
      return true;
    } catch (HttpStatusException e) {
      if (AwsErrors.isPreconditionFailed(e)) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public void replaceFile(String key, byte[] content) throws IOException {
    putObject(createPutRequest(key, content).build(), content);
  }

  private PutObjectRequest.Builder createPutRequest(String key, byte[] content) {
    return bucket.requests.newPutObjectRequestBuilder(key, null, content.length, false);
  }

  private void putObject(PutObjectRequest request, byte[] content) throws IOException {
    RequestBody body = RequestBody.fromBytes(content);
    executeRequest("write", request.key(), () -> bucket.client.putObject(request, body));
  }

  @Override
  public void deleteFile(String key) throws IOException {
    executeIfExists(
        "delete",
        key,
        () ->
            bucket.client.deleteObject(bucket.requests.newDeleteObjectRequestBuilder(key).build()));
  }

  @Override
  public List<RemovalResult> deleteIfUnchanged(List<FileInfo> files) throws IOException {
    return new ConditionalDelete(this, bucket).deleteFiles(files);
  }

  @Override
  public RemovalResult moveIfUnchanged(FileInfo file, String destinationKey) throws IOException {
    return new ConditionalMove(this, bucket).moveFile(file, destinationKey);
  }

  <T> T executeRequest(String action, String key, Futures.IoSupplier<T> request)
      throws IOException {
    return bucket.executor.executeRequest(action, getLocation(key), request);
  }

  private <T> Optional<T> executeIfExists(String action, String key, Futures.IoSupplier<T> request)
      throws IOException {
    try {
      return Optional.of(executeRequest(action, key, request));
    } catch (HttpStatusException e) {
      if (AwsErrors.isKeyNotFound(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
