package dev.longshore.aws.s3;

import dev.longshore.core.store.FileInfo;
import java.util.Optional;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;

/** Request conditions that S3 supports but the oldest supported SDK has no setters for. */
final class RequestConditions {
  static final AwsRequestOverrideConfiguration NONE =
      AwsRequestOverrideConfiguration.builder().build();

  private static final Optional<SdkField<?>> ETAG_IN_BULK_DELETE =
      ObjectIdentifier.builder().sdkFields().stream()
          .filter(field -> field.memberName().equals("ETag"))
          .findFirst();

  private RequestConditions() {}

  static AwsRequestOverrideConfiguration requireAbsent() {
    return AwsRequestOverrideConfiguration.builder().putHeader("If-None-Match", "*").build();
  }

  static AwsRequestOverrideConfiguration requireUnchanged(FileInfo file) {
    AwsRequestOverrideConfiguration.Builder headers = AwsRequestOverrideConfiguration.builder();
    Optional.ofNullable(S3Objects.toQuotedEtag(file))
        .ifPresent(tag -> headers.putHeader("If-Match", tag));
    return headers.build();
  }

  /** Returns a conditional bulk delete entry, or empty if this SDK version has no ETag field. */
  static Optional<ObjectIdentifier> toConditionalIdentifier(FileInfo file) {
    return ETAG_IN_BULK_DELETE.map(etag -> {
      ObjectIdentifier.Builder entry = ObjectIdentifier.builder().key(file.key());
      // Unquoted, as in the API reference's example.
      etag.set(entry, file.versionTag().isEmpty() ? null : file.versionTag());
      return entry.build();
    });
  }
}
