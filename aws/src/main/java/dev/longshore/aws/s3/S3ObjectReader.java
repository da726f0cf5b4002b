package dev.longshore.aws.s3;

import dev.failsafe.RetryPolicyBuilder;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.HttpStatusException;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ResumableInputStream;
import dev.longshore.core.store.UnreadableFileException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.http.Abortable;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsRequest;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsResponse;
import software.amazon.awssdk.services.s3.model.ObjectVersion;

/** Reads one version of an object: the current one, or a noncurrent one with the expected ETag. */
final class S3ObjectReader implements ResumableInputStream.RangeSource {
  private final BucketConnection bucket;
  private final Location location;
  private final FileInfo file;
  private @Nullable String versionId;

  S3ObjectReader(BucketConnection bucket, Location location, FileInfo file) {
    this.bucket = bucket;
    this.location = location;
    this.file = file;
  }

  @Override
  public InputStream openAt(long position) throws IOException {
    try {
      return getObject(position);
    } catch (FileChangedException changed) {
      if (versionId != null) {
        throw changed;
      }
      versionId = findOlderVersion().orElseThrow(() -> changed);
      try {
        return getObject(position);
      } catch (FileNotFoundException | UnreadableFileException inaccessible) {
        changed.addSuppressed(inaccessible);
        throw changed;
      }
    }
  }

  @Override
  public void abortResponse(InputStream response) {
    ((Abortable) response).abort();
  }

  @Override
  public RetryPolicyBuilder<Object> createRetryPolicy() {
    return bucket.executor.createRetryPolicy();
  }

  private InputStream getObject(long position) throws IOException {
    GetObjectRequest request =
        bucket
            .requests
            .newGetObjectRequestBuilder(file.key())
            .versionId(versionId)
            .ifMatch(S3Objects.toQuotedEtag(file))
            .range(position == 0 ? null : "bytes=" + position + "-")
            .build();
    ResponseInputStream<GetObjectResponse> content;
    try {
      content =
          bucket.executor.executeRequest("read", location, () -> bucket.client.getObject(request));
    } catch (HttpStatusException e) {
      throw translateException(e);
    }
    if (!isPlannedVersion(content.response(), position)) {
      content.abort();
      throw new FileChangedException(location);
    }
    return content;
  }

  /** Third-party endpoints may ignore {@code If-Match}. */
  private boolean isPlannedVersion(GetObjectResponse response, long position) {
    long size =
        response.contentLength() == null ? file.size() : position + response.contentLength();
    long modified = S3Objects.toEpochMillis(response.lastModified());
    return size == file.size()
        && file.isSameVersion(
            new FileInfo(file.key(), size, modified, S3Objects.toVersionTag(response.eTag())));
  }

  private IOException translateException(HttpStatusException exception) {
    if (AwsErrors.isPreconditionFailed(exception) || exception.getStatusCode() == 416) {
      return new FileChangedException(location);
    } else if (AwsErrors.isKeyNotFound(exception)) {
      return new FileNotFoundException(location + " does not exist");
    } else if (exception.hasErrorCode("InvalidObjectState")) {
      return new UnreadableFileException(location, "it is archived. Restore it first.", exception);
    } else if (exception.hasErrorCode("AccessDenied")) {
      return new UnreadableFileException(
          location,
          "access is denied. Grant s3:GetObject, and kms:Decrypt if it is encrypted with a KMS key."
              + " Without s3:ListBucket, a deleted object also returns AccessDenied.",
          exception);
    }
    return exception;
  }

  private Optional<String> findOlderVersion() throws IOException {
    ListObjectVersionsRequest.Builder request =
        ListObjectVersionsRequest.builder().bucket(bucket.getBucketName()).prefix(file.key());
    request.encodingType("url");
    try {
      ListObjectVersionsResponse page;
      do {
        page =
            bucket.executor.executeRequest(
                "list the versions of",
                location,
                () -> bucket.client.listObjectVersions(request.build()));
        Optional<ObjectVersion> planned =
            page.versions().stream().filter(this::matchesFile).findFirst();
        if (planned.isPresent()) {
          return planned.map(ObjectVersion::versionId);
        }
        request.keyMarker(page.nextKeyMarker()).versionIdMarker(page.nextVersionIdMarker());
        // A key's versions sort before those of longer keys with the same prefix.
      } while (file.key().equals(page.nextKeyMarker()));
      return Optional.empty();
    } catch (HttpStatusException e) {
      if (e.getStatusCode() == 403 || AwsErrors.isUnsupported(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private boolean matchesFile(ObjectVersion version) {
    return version.key().equals(file.key())
        && S3Objects.toVersionTag(version.eTag()).equals(file.versionTag());
  }
}
