package dev.longshore.aws.s3;

import dev.longshore.core.Futures;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.services.s3.model.AbortMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.Tag;
import software.amazon.awssdk.services.s3.model.UploadPartCopyRequest;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Executes a copy request as a multipart upload, with the same conditions, metadata and tags. */
final class MultipartCopy {

  private static final Logger LOG = LoggerFactory.getLogger(MultipartCopy.class);
  private static final int MAX_PARTS = 10_000;

  private final S3FileStore store;
  private final BucketConnection bucket;
  private final CopyObjectRequest copyRequest;

  MultipartCopy(S3FileStore store, BucketConnection bucket, CopyObjectRequest copyRequest) {
    this.store = store;
    this.bucket = bucket;
    this.copyRequest = copyRequest;
  }

  /** Returns false if the source changed or the destination exists. */
  boolean copyParts(long size) throws IOException {
    CreateMultipartUploadRequest startRequest = createStartRequest(readSourceTags());
    String uploadId =
        executeRequest(() -> bucket.client.createMultipartUpload(startRequest).uploadId());
    boolean isCompleted = false;
    try {
      List<CompletedPart> parts = uploadParts(uploadId, size);
      isCompleted =
          store.writeIfAbsent(
              copyRequest.destinationKey(),
              condition ->
                  executeRequest(() ->
                      bucket.client.completeMultipartUpload(
                          createCompleteRequest(uploadId, parts, condition))));
    } catch (HttpStatusException e) {
      if (!AwsErrors.isPreconditionFailed(e)) {
        throw e;
      }
    } finally {
      if (!isCompleted) {
        abortUpload(uploadId);
      }
    }
    return isCompleted;
  }

  private List<CompletedPart> uploadParts(String uploadId, long size) throws IOException {
    long partSize = Math.max(bucket.getCopyPartSize(), size / MAX_PARTS + 1);
    List<CompletedPart> parts = new ArrayList<>();
    for (long from = 0; from < size; from += partSize) {
      UploadPartCopyRequest part =
          createPartRequest(uploadId, parts.size() + 1, from, Math.min(size, from + partSize));
      String etag =
          executeRequest(() -> bucket.client.uploadPartCopy(part).copyPartResult().eTag());
      parts.add(CompletedPart.builder().partNumber(part.partNumber()).eTag(etag).build());
    }
    return parts;
  }

  /** Returns the {@code x-amz-tagging} value. Unlike CopyObject, a multipart copy drops tags. */
  private @Nullable String readSourceTags() throws IOException {
    List<Tag> tags = store.readTags(copyRequest.sourceKey());
    return tags == null || tags.isEmpty()
        ? null
        : tags.stream()
            .map(tag ->
                SdkHttpUtils.urlEncode(tag.key()) + "=" + SdkHttpUtils.urlEncode(tag.value()))
            .collect(Collectors.joining("&"));
  }

  private CreateMultipartUploadRequest createStartRequest(@Nullable String tagging) {
    return CreateMultipartUploadRequest.builder()
        .bucket(copyRequest.destinationBucket())
        .key(copyRequest.destinationKey())
        .metadata(copyRequest.metadata())
        .acl(copyRequest.aclAsString())
        .contentType(copyRequest.contentType())
        .contentEncoding(copyRequest.contentEncoding())
        .contentDisposition(copyRequest.contentDisposition())
        .contentLanguage(copyRequest.contentLanguage())
        .cacheControl(copyRequest.cacheControl())
        .tagging(tagging)
        .storageClass(copyRequest.storageClassAsString())
        .serverSideEncryption(copyRequest.serverSideEncryptionAsString())
        .ssekmsKeyId(copyRequest.ssekmsKeyId())
        .ssekmsEncryptionContext(copyRequest.ssekmsEncryptionContext())
        .sseCustomerAlgorithm(copyRequest.sseCustomerAlgorithm())
        .sseCustomerKey(copyRequest.sseCustomerKey())
        .sseCustomerKeyMD5(copyRequest.sseCustomerKeyMD5())
        .build();
  }

  private UploadPartCopyRequest createPartRequest(
      String uploadId, int partNumber, long from, long to) {
    return UploadPartCopyRequest.builder()
        .sourceBucket(copyRequest.sourceBucket())
        .sourceKey(copyRequest.sourceKey())
        .copySourceIfMatch(copyRequest.copySourceIfMatch())
        .copySourceRange("bytes=" + from + "-" + (to - 1))
        .copySourceSSECustomerAlgorithm(copyRequest.copySourceSSECustomerAlgorithm())
        .copySourceSSECustomerKey(copyRequest.copySourceSSECustomerKey())
        .copySourceSSECustomerKeyMD5(copyRequest.copySourceSSECustomerKeyMD5())
        .destinationBucket(copyRequest.destinationBucket())
        .destinationKey(copyRequest.destinationKey())
        .sseCustomerAlgorithm(copyRequest.sseCustomerAlgorithm())
        .sseCustomerKey(copyRequest.sseCustomerKey())
        .sseCustomerKeyMD5(copyRequest.sseCustomerKeyMD5())
        .uploadId(uploadId)
        .partNumber(partNumber)
        .build();
  }

  private CompleteMultipartUploadRequest createCompleteRequest(
      String uploadId, List<CompletedPart> parts, AwsRequestOverrideConfiguration condition) {
    return CompleteMultipartUploadRequest.builder()
        .bucket(copyRequest.destinationBucket())
        .key(copyRequest.destinationKey())
        .uploadId(uploadId)
        .multipartUpload(all -> all.parts(parts))
        .overrideConfiguration(condition)
        .build();
  }

  /** The parts of an incomplete upload are billed until it is aborted. */
  private void abortUpload(String uploadId) {
    AbortMultipartUploadRequest request =
        bucket
            .requests
            .newAbortMultipartUploadRequestBuilder(copyRequest.destinationKey(), uploadId)
            .build();
    try {
      executeRequest(() -> bucket.client.abortMultipartUpload(request));
    } catch (IOException e) {
      LOG.warn("Cannot abort multipart upload {} of {}", uploadId, copyRequest.destinationKey(), e);
    }
  }

  private <T> T executeRequest(Futures.IoSupplier<T> request) throws IOException {
    return store.executeRequest(
        "copy " + store.getLocation(copyRequest.sourceKey()) + " to",
        copyRequest.destinationKey(),
        request);
  }
}
