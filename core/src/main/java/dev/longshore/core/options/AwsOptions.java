package dev.longshore.core.options;

import dev.longshore.core.ErrorCode;
import java.net.URI;

/** Options for notifications on AWS. Files are always read with Hadoop's credentials. */
public final class AwsOptions {
  public static final Option<String> REGION =
      Option.of(
              "cloudFiles.region",
              "a region such as us-east-1",
              text -> requireMatch(text, "[a-z0-9-]+"))
          .withDescription(
              "The region of the bucket and its queue. By default it is taken from the queue's URL,"
                  + " from `fs.s3a.endpoint.region` or from the bucket.");

  public static final Option<URI> QUEUE_URL =
      Option.of(
              "cloudFiles.queueUrl",
              "a URL such as https://sqs.us-east-1.amazonaws.com/123456789012/name",
              text -> URI.create(requireMatch(text, "https?://[^/@]+/[\\w./-]*\\w")))
          .withDescription("An existing SQS queue to consume. No resources are created.");

  public static final Option<Boolean> USE_EVENT_BRIDGE =
      Option.ofBoolean("cloudFiles.useEventBridge")
          .withDefault("false")
          .withDescription(
              "Routes events through an EventBridge rule instead of a bucket notification and a"
                  + " topic, so that the prefix may overlap those of other notifications.");

  public static final Option<Boolean> SAME_ACCOUNT_ONLY =
      Option.ofBoolean("cloudFiles.restrictNotificationSetupToSameAWSAccountId")
          .withDefault("false")
          .withDescription(
              "Whether the topic accepts events only if its own account owns the bucket.");

  public static final Option<String> ACCESS_KEY =
      Option.ofSecret("cloudFiles.awsAccessKey")
          .withDescription("An access key id for notifications, instead of Hadoop's credentials.");

  public static final Option<String> SECRET_KEY =
      Option.ofSecret("cloudFiles.awsSecretKey").withDescription("The secret of that access key.");

  public static final Option<String> ROLE_ARN =
      Option.of(
              "cloudFiles.roleArn",
              "an ARN such as arn:aws:iam::123456789012:role/name",
              text -> requireMatch(text, "arn:[^:]+:iam::[^:]*:role/.+"))
          .withErrorCode(ErrorCode.CF_INVALID_ARN)
          .withDescription("A role to assume for notifications.");

  public static final Option<String> ROLE_EXTERNAL_ID =
      Option.ofSecret("cloudFiles.roleExternalId")
          .withDescription("The external id that the role requires.");

  public static final Option<String> ROLE_SESSION_NAME =
      Option.ofString("cloudFiles.roleSessionName")
          .withDefault("longshore")
          .withDescription("The name of the role's session.");

  public static final Option<String> STS_ENDPOINT =
      Option.ofString("cloudFiles.stsEndpoint")
          .withDescription("The host or URL of the STS endpoint at which the role is assumed.");

  private AwsOptions() {}

  private static String requireMatch(String text, String pattern) {
    if (!text.strip().matches(pattern)) {
      throw new IllegalArgumentException();
    }
    return text.strip();
  }
}
