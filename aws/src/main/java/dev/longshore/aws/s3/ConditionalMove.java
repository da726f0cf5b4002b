package dev.longshore.aws.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.HttpStatusException;
import dev.longshore.core.store.RemovalResult;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/**
 * Moves an object by a conditional copy and a conditional delete. Repeating it completes an
 * interrupted move.
 */
final class ConditionalMove {
  /**
   * A copy's ETag differs under KMS or multipart upload, so the source ETag is stored as metadata.
   */
  static final String SOURCE_ETAG_METADATA = "longshore-source-etag";

  private static final int MAX_KEY_BYTES = 1024;

  private final S3FileStore store;
  private final BucketConnection bucket;

  ConditionalMove(S3FileStore store, BucketConnection bucket) {
    this.store = store;
    this.bucket = bucket;
  }

  RemovalResult moveFile(FileInfo file, String destination) throws InterruptedIOException {
    if (destination.getBytes(UTF_8).length > MAX_KEY_BYTES) {
      return RemovalResult.ofFailure(
          "the key of %s exceeds S3's limit of %d bytes. Choose a shorter moveDestination."
              .formatted(store.getLocation(destination), MAX_KEY_BYTES));
    }
    if (destination.equals(file.key())) {
      return RemovalResult.DESTINATION_EXISTS;
    }
    return ConditionalDelete.captureFailure(() -> copyThenDelete(file, destination));
  }

  private RemovalResult copyThenDelete(FileInfo file, String destination) throws IOException {
    Optional<HeadObjectResponse> existingDestination = store.headObject(destination);
    Optional<HeadObjectResponse> source = store.headObject(file.key());
    if (source.isEmpty()) {
      return RemovalResult.ABSENT;
    }
    FileInfo current = S3FileStore.toFileInfo(file.key(), source.get());
    if (!current.isSameVersion(file)) {
      return RemovalResult.CHANGED;
    }
    if (existingDestination.isPresent()) {
      return isCopy(existingDestination.get(), current)
          ? new ConditionalDelete(store, bucket).deleteFile(current)
          : RemovalResult.DESTINATION_EXISTS;
    }
    boolean isCopied;
    try {
      isCopied = copyObject(current, source.get(), destination);
    } catch (HttpStatusException e) {
      if (AwsErrors.isKeyNotFound(e)) {
        return store.headObject(file.key()).isEmpty()
            ? RemovalResult.ABSENT
            : RemovalResult.ofFailure(e.toString());
      }
      throw e;
    }
    if (!isCopied) {
      // Either condition may have failed, or a retry may have conflicted with its first attempt.
      Optional<HeadObjectResponse> currentDestination = store.headObject(destination);
      if (currentDestination.isEmpty() || !isCopy(currentDestination.get(), current)) {
        return currentDestination.isEmpty()
            ? RemovalResult.CHANGED
            : RemovalResult.DESTINATION_EXISTS;
      }
    }
    // A copy can take minutes, so check the version again if the endpoint may ignore conditions.
    return bucket.isAmazonS3()
            || store.statFile(file.key()).filter(current::isSameVersion).isPresent()
        ? new ConditionalDelete(store, bucket).deleteFile(current)
        : RemovalResult.CHANGED;
  }

  private static boolean isCopy(HeadObjectResponse other, FileInfo file) {
    return other.contentLength() == file.size()
        && !file.versionTag().isEmpty()
        && (file.versionTag().equals(S3Objects.toVersionTag(other.eTag()))
            || file.versionTag().equals(other.metadata().get(SOURCE_ETAG_METADATA)));
  }

  /** Returns false if the source changed or the destination exists. */
  private boolean copyObject(FileInfo file, HeadObjectResponse source, String destination)
      throws IOException {
    Map<String, String> metadata = new HashMap<>(source.metadata());
    metadata.put(SOURCE_ETAG_METADATA, file.versionTag());
    CopyObjectRequest request =
        bucket
            .requests
            .newCopyObjectRequestBuilder(file.key(), destination, source)
            .metadata(metadata)
            .copySourceIfMatch(S3Objects.toQuotedEtag(file))
            .build();
    if (bucket.requiresMultipartCopy(file.size())) {
      return new MultipartCopy(store, bucket, request).copyParts(file.size());
    }
    return store.writeIfAbsent(
        destination,
        condition -> sendCopyRequest(request.toBuilder().overrideConfiguration(condition).build()));
  }

  private void sendCopyRequest(CopyObjectRequest request) throws IOException {
    store.executeRequest(
        "copy " + store.getLocation(request.sourceKey()) + " to",
        request.destinationKey(),
        () -> {
          var result = bucket.client.copyObject(request).copyObjectResult();
          if (result == null || result.eTag() == null) {
            throw new IOException("the response has no CopyObjectResult ETag");
          }
          return result;
        });
  }
}
