package dev.longshore.aws.access;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;

/** An Amazon Resource Name, independent of the SDK. */
public record Arn(String partition, String service, String region, String account, String name) {
  public static Arn parse(String text) {
    String[] parts = text.split(":", 6);
    if (parts.length < 6) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_ARN, "'%s' is not an ARN.".formatted(text));
    }
    return new Arn(parts[1], parts[2], parts[3], parts[4], parts[5]);
  }

  /** Returns the ARN of another resource in the same account and region. */
  public Arn withResource(String otherService, String otherName) {
    return new Arn(partition, otherService, region, account, otherName);
  }

  /** Returns the ARN of a bucket or key in the same partition. */
  public Arn toS3Arn(String path) {
    return new Arn(partition, "s3", "", "", path);
  }

  @Override
  public String toString() {
    return String.join(":", "arn", partition, service, region, account, name);
  }
}
