package dev.longshore.aws;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.aws.access.Arn;
import dev.longshore.aws.s3.AmazonHosts;
import dev.longshore.aws.s3.S3Objects;
import dev.longshore.core.options.AwsOptions;
import dev.longshore.core.options.CleanOptions;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.FileSystems;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates the least-privilege IAM policy for a stream's options, without calling AWS. */
public final class IamPolicy {
  private static final List<String> READ_ACTIONS = List.of("s3:GetObject");
  private static final List<String> WRITE_ACTIONS =
      List.of("s3:GetObject", "s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload");
  private static final List<String> CONSUME_ACTIONS =
      List.of("sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes");

  private final Options options;
  private final Arn baseArn;
  private final List<Map<String, Object>> statements = new ArrayList<>();
  private final Set<String> buckets = new TreeSet<>();

  private IamPolicy(Options options) {
    this.options = options;
    String region =
        options
            .find(AwsOptions.QUEUE_URL)
            .flatMap(AmazonHosts::findRegion)
            .or(() -> options.find(AwsOptions.REGION))
            .orElse("*");
    String partition =
        region.startsWith("cn-") ? "aws-cn" : region.startsWith("us-gov-") ? "aws-us-gov" : "aws";
    baseArn = new Arn(partition, "", region, "*", "");
  }

  /**
   * Returns the policy as JSON. Locations outside S3 are omitted.
   *
   * @param source the source directory, without any glob
   * @param otherWriteLocations directories that no option names, such as the checkpoint and table
   */
  public static String generateMinimalPolicy(
      Location source,
      Options options,
      FileStoreFactory stores,
      List<Location> otherWriteLocations) {
    IamPolicy policy = new IamPolicy(options);
    policy.allowFiles(source, stores, otherWriteLocations);
    if (options.get(NotificationOptions.USE_NOTIFICATIONS)
        && FileSystems.isS3(source)
        && !S3Objects.isDirectoryBucket(source.authority())) {
      policy.allowNotifications(source);
    }
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("Version", "2012-10-17");
    document.put("Statement", policy.statements);
    return new ObjectMapper().valueToTree(document).toPrettyString();
  }

  private void allowFiles(
      Location source, FileStoreFactory stores, List<Location> otherWriteLocations) {
    CleanOptions.CleanMode cleanMode = options.get(CleanOptions.CLEAN_SOURCE);
    List<Location> readLocations = new ArrayList<>(List.of(source));
    List<Location> writeLocations = new ArrayList<>(otherWriteLocations);
    options
        .find(SchemaOptions.SCHEMA_LOCATION)
        .map(stores::resolveLocation)
        .ifPresent(writeLocations::add);
    options
        .find(FormatOptions.BAD_RECORDS_PATH)
        .map(stores::resolveLocation)
        .ifPresent(writeLocations::add);
    if (cleanMode == CleanOptions.CleanMode.MOVE) {
      List<Location> destination =
          options.find(CleanOptions.MOVE_DESTINATION).map(stores::resolveLocation).stream()
              .toList();
      writeLocations.addAll(destination);
      addStatement(
          "ReadTags", List.of("s3:GetObjectTagging"), toObjectArnPatterns(List.of(source)));
      addStatement("WriteTags", List.of("s3:PutObjectTagging"), toObjectArnPatterns(destination));
    }
    if (cleanMode != CleanOptions.CleanMode.OFF) {
      readLocations.addAll(
          CleanOptions.getOtherCheckpoints(options).stream().map(stores::resolveLocation).toList());
      addStatement("CleanUp", List.of("s3:DeleteObject"), toObjectArnPatterns(List.of(source)));
    }
    addStatement("Read", READ_ACTIONS, toObjectArnPatterns(readLocations));
    // Hadoop sends a HEAD request for a directory's key, without the slash, before writing in it.
    Stream<String> directoryArns =
        toObjectArnPatterns(writeLocations).stream()
            .map(arn -> arn.substring(0, arn.length() - "/*".length()))
            .filter(arn -> arn.contains("/"));
    addStatement(
        "Write",
        WRITE_ACTIONS,
        Stream.concat(toObjectArnPatterns(writeLocations).stream(), directoryArns)
            .sorted()
            .toList());
    // Granted on the whole bucket: without it, S3 returns 403 instead of 404 for a missing key.
    addStatement("List", List.of("s3:ListBucket"), buckets);
    if (cleanMode != CleanOptions.CleanMode.OFF) {
      writeLocations.add(source);
    }
    allowDirectoryBuckets(readLocations, writeLocations);
  }

  /** Directory buckets authorize a session for the whole bucket instead of object actions. */
  private void allowDirectoryBuckets(List<Location> readLocations, List<Location> writeLocations) {
    List<String> actions = List.of("s3express:CreateSession");
    Set<String> writable = toDirectoryBucketArns(writeLocations);
    Set<String> readOnly = toDirectoryBucketArns(readLocations);
    readOnly.removeAll(writable);
    addStatement("WriteSession", actions, writable);
    addStatement("ReadSession", actions, readOnly)
        .put("Condition", Map.of("StringEquals", Map.of("s3express:SessionMode", "ReadOnly")));
  }

  private Set<String> toDirectoryBucketArns(List<Location> locations) {
    return locations.stream()
        .filter(location ->
            FileSystems.isS3(location) && S3Objects.isDirectoryBucket(location.authority()))
        .map(location ->
            baseArn.withResource("s3express", "bucket/" + location.authority()).toString())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private void allowNotifications(Location source) {
    List<String> bucket = List.of(baseArn.toS3Arn(source.authority()).toString());
    addStatement(
        "AssumeRole",
        List.of("sts:AssumeRole"),
        options.find(AwsOptions.ROLE_ARN).stream().toList());
    Optional<String> queuePath = options.find(AwsOptions.QUEUE_URL).map(URI::getPath);
    if (queuePath.isPresent()) {
      String account = queuePath.get().replaceFirst(".*/(\\d+)/[^/]+$|.*", "$1");
      Arn queue =
          new Arn(
              baseArn.partition(),
              "sqs",
              baseArn.region(),
              account.isEmpty() ? "*" : account,
              Keys.getName(queuePath.get()));
      addStatement("Queue", CONSUME_ACTIONS, List.of(queue.toString()));
      addStatement("BucketRules", List.of("s3:GetBucketNotification"), bucket);
      return;
    }
    addStatement(
        "BucketRules", List.of("s3:GetBucketNotification", "s3:PutBucketNotification"), bucket);
    allowManagedResource(
        "Queue",
        "sqs",
        "",
        "CreateQueue DeleteQueue GetQueueUrl GetQueueAttributes SetQueueAttributes ReceiveMessage DeleteMessage",
        "TagQueue");
    if (options.get(AwsOptions.USE_EVENT_BRIDGE)) {
      allowManagedResource(
          "Rule",
          "events",
          "rule/",
          "PutRule DescribeRule DeleteRule PutTargets ListTargetsByRule RemoveTargets",
          "TagResource");
      addStatement("FindQueues", List.of("sqs:ListQueues"), List.of("*"));
    } else {
      // AWS does not document whether creating a topic with a policy needs SetTopicAttributes. It
      // adds no privilege, since the holder can already recreate the topic with any policy.
      allowManagedResource(
          "Topic",
          "sns",
          "",
          "CreateTopic DeleteTopic GetTopicAttributes SetTopicAttributes Subscribe",
          "TagResource");
    }
  }

  private void allowManagedResource(
      String id, String service, String resourceType, String actions, String tagAction) {
    boolean hasTags = !options.getByPrefix(NotificationOptions.RESOURCE_TAG).isEmpty();
    Arn resourceArn =
        baseArn.withResource(
            service, resourceType + options.get(NotificationOptions.RESOURCE_PREFIX) + "-*");
    Stream<String> allActions =
        Stream.of((hasTags ? actions + " " + tagAction : actions).split(" "));
    addStatement(
        id,
        allActions.map(action -> service + ":" + action).toList(),
        List.of(resourceArn.toString()));
  }

  private List<String> toObjectArnPatterns(List<Location> directories) {
    List<Location> s3Directories =
        directories.stream()
            .filter(FileSystems::isS3)
            .filter(directory -> !S3Objects.isDirectoryBucket(directory.authority()))
            .toList();
    s3Directories.forEach(
        directory -> buckets.add(baseArn.toS3Arn(directory.authority()).toString()));
    return s3Directories.stream()
        .map(directory -> directory.authority() + "/" + directory.toDirectory().key())
        // Escapes the characters that a policy treats as wildcards or as the start of a variable.
        .map(path -> baseArn.toS3Arn(path.replaceAll("[*?$]", "\\${$0}") + "*").toString())
        .distinct()
        .toList();
  }

  /** Returns the statement, which is added to the policy only if it has resources. */
  private Map<String, Object> addStatement(
      String id, List<String> actions, Collection<String> resources) {
    Map<String, Object> statement = new LinkedHashMap<>();
    statement.put("Sid", id);
    statement.put("Effect", "Allow");
    statement.put("Action", actions);
    statement.put("Resource", List.copyOf(resources));
    if (!resources.isEmpty()) {
      statements.add(statement);
    }
    return statement;
  }
}
