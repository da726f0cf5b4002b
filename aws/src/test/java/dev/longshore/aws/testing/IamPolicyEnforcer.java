package dev.longshore.aws.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Denies requests that an IAM policy does not allow, using AWS's action names. */
public final class IamPolicyEnforcer implements MotoProxy.Interceptor {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String ACCOUNT = ":" + Moto.REGION + ":123456789012:";

  /** An action and the resource it applies to. */
  public record RequiredPermission(String action, String resource) {}

  private final JsonNode statements;
  private final List<RequiredPermission> requestedPermissions = new CopyOnWriteArrayList<>();

  public IamPolicyEnforcer(String policy) throws IOException {
    statements = JSON.readTree(policy).path("Statement");
  }

  /** The minimal policy that is published for Auto Loader's notifications, in its scoped form. */
  public static String createMinimalPolicy(String bucket) {
    return """
    {"Statement": [
      {"Action": ["s3:GetBucketNotification", "s3:PutBucketNotification"],
       "Resource": ["arn:aws:s3:::%1$s"]},
      {"Action": ["sns:CreateTopic", "sns:DeleteTopic", "sns:GetTopicAttributes", "sns:Subscribe"],
       "Resource": ["arn:aws:sns%2$sdatabricks-auto-loader-*"]},
      {"Action": ["sqs:CreateQueue", "sqs:DeleteQueue", "sqs:GetQueueAttributes", "sqs:GetQueueUrl",
                  "sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:SetQueueAttributes"],
       "Resource": ["arn:aws:sqs%2$sdatabricks-auto-loader-*"]}]}
    """
        .formatted(bucket, ACCOUNT);
  }

  public List<RequiredPermission> getDeniedPermissions() {
    return requestedPermissions.stream().filter(permission -> !isAllowed(permission)).toList();
  }

  /** Returns the policy's actions that no request has required. */
  public List<String> getUnusedActions() {
    return streamElements(statements)
        .flatMap(statement -> streamElements(statement.path("Action")))
        .map(JsonNode::asText)
        .filter(action ->
            requestedPermissions.stream()
                .noneMatch(permission -> permission.action().equals(action)))
        .toList();
  }

  @Override
  public ProxyResponse interceptRequest(ProxyRequest proxyRequest, MotoProxy.Handler next)
      throws Exception {
    List<RequiredPermission> permissions = getRequiredPermissions(proxyRequest);
    requestedPermissions.addAll(permissions);
    return permissions.stream().allMatch(this::isAllowed)
        ? next.sendRequest(proxyRequest)
        : createDeniedResponse(proxyRequest);
  }

  public static ProxyResponse createDeniedResponse(ProxyRequest proxyRequest) {
    return switch (proxyRequest.service()) {
      case "sns" ->
          ProxyResponse.createError(proxyRequest, 403, "AuthorizationError", "Not authorized");
      case "events" ->
          ProxyResponse.createError(proxyRequest, 400, "AccessDeniedException", "Not authorized");
      default -> ProxyResponse.createError(proxyRequest, 403, "AccessDenied", "Not authorized");
    };
  }

  public static List<RequiredPermission> getRequiredPermissions(ProxyRequest proxyRequest)
      throws IOException {
    if (proxyRequest.service().equals("s3")) {
      return getS3Permissions(proxyRequest);
    }
    String action =
        proxyRequest.service()
            + ":"
            + proxyRequest.getOperation().replace("MessageBatch", "Message");
    String resource = "arn:aws:" + proxyRequest.service() + ACCOUNT + getResourceName(proxyRequest);
    RequiredPermission permission =
        new RequiredPermission(action, proxyRequest.isOperation("ListQueues") ? "*" : resource);
    String tagging =
        proxyRequest.service()
            + (proxyRequest.service().equals("sqs") ? ":TagQueue" : ":TagResource");
    boolean tags = proxyRequest.getBodyText().matches("(?is).*(\"tags\"|&Tags).*");
    return tags
        ? List.of(permission, new RequiredPermission(tagging, resource))
        : List.of(permission);
  }

  private static String getResourceName(ProxyRequest proxyRequest) throws IOException {
    if (!proxyRequest.headers().containsKey("X-Amz-Target")) {
      return proxyRequest
          .getForm()
          .getOrDefault(
              "Name", proxyRequest.getForm().getOrDefault("TopicArn", "").replaceFirst(".*:", ""));
    }
    JsonNode body = JSON.readTree(proxyRequest.body());
    String name =
        Stream.of("QueueName", "QueueUrl", "Name", "Rule")
            .map(field -> body.path(field).asText())
            .collect(Collectors.joining());
    return proxyRequest.service().equals("events") ? "rule/" + name : name.replaceFirst(".*/", "");
  }

  private static List<RequiredPermission> getS3Permissions(ProxyRequest proxyRequest) {
    String bucket = "arn:aws:s3:::" + proxyRequest.getBucket();
    String object = bucket + "/" + proxyRequest.getKey();
    return switch (proxyRequest.getOperation()) {
      case "ListObjects", "HeadBucket" -> List.of(new RequiredPermission("s3:ListBucket", bucket));
      case "GetObject", "HeadObject" -> List.of(new RequiredPermission("s3:GetObject", object));
      case "GetObjectTagging" -> List.of(new RequiredPermission("s3:GetObjectTagging", object));
      case "PutObject", "PutUpload", "PostUpload" ->
          Stream.of("s3:PutObject", "s3:PutObjectTagging")
              .limit(proxyRequest.headers().containsKey("x-amz-tagging") ? 2 : 1)
              .map(action -> new RequiredPermission(action, object))
              .toList();
      case "DeleteUpload" -> List.of(new RequiredPermission("s3:AbortMultipartUpload", object));
      case "DeleteObject" -> List.of(new RequiredPermission("s3:DeleteObject", object));
      case "CopyObject", "UploadPartCopy" -> {
        String source = URLDecoder.decode(proxyRequest.headers().get("x-amz-copy-source"), UTF_8);
        List<RequiredPermission> permissions = new ArrayList<>();
        permissions.add(new RequiredPermission("s3:PutObject", object));
        permissions.add(new RequiredPermission("s3:GetObject", "arn:aws:s3:::" + source));
        if (proxyRequest.isOperation("CopyObject") && hasTags(source)) {
          permissions.add(new RequiredPermission("s3:GetObjectTagging", "arn:aws:s3:::" + source));
          permissions.add(new RequiredPermission("s3:PutObjectTagging", object));
        }
        yield permissions;
      }
      case "DeleteObjects" ->
          Pattern.compile("<Key>(.*?)</Key>")
              .matcher(proxyRequest.getBodyText())
              .results()
              .map(key -> new RequiredPermission("s3:DeleteObject", bucket + "/" + key.group(1)))
              .toList();
      default -> List.of(new RequiredPermission("s3:" + proxyRequest.getOperation(), bucket));
    };
  }

  private boolean isAllowed(RequiredPermission permission) {
    return streamElements(statements)
        .anyMatch(statement ->
            matchesPattern(statement.path("Action"), permission.action())
                && matchesPattern(statement.path("Resource"), permission.resource()));
  }

  private static boolean matchesPattern(JsonNode patterns, String text) {
    return streamElements(patterns)
        .anyMatch(
            pattern -> text.matches(Pattern.quote(pattern.asText()).replace("*", "\\E.*\\Q")));
  }

  private static Stream<JsonNode> streamElements(JsonNode array) {
    return StreamSupport.stream(array.spliterator(), false);
  }

  private static boolean hasTags(String copySource) {
    String[] bucketAndKey = copySource.split("/", 2);
    return !Moto.S3
        .getObjectTagging(request -> request.bucket(bucketAndKey[0]).key(bucketAndKey[1]))
        .tagSet()
        .isEmpty();
  }
}
