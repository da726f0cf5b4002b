package dev.longshore.gcp.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.longshore.core.testing.LoopbackHttpServer.Request;
import dev.longshore.core.testing.LoopbackHttpServer.Response;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cloud Storage's JSON API. */
final class FakeCloudStorage {
  private static final String SERVICE_AGENT = "service-%s@gs-project-accounts.iam.example";
  private static final Pattern PATH = Pattern.compile("(?:/upload|/download)?/storage/v1/(.*)");

  private final FakeAccessControl accessControl;
  private final FakePubSub pubsub;
  private final FakeUploadService uploads = new FakeUploadService();
  private final Set<String> requestedTopics = ConcurrentHashMap.newKeySet();
  private final Map<String, FakeBucket> buckets = new ConcurrentHashMap<>();

  FakeCloudStorage(FakeAccessControl accessControl, FakePubSub pubsub) {
    this.accessControl = accessControl;
    this.pubsub = pubsub;
  }

  static String getTopic(JsonNode configuration) {
    return configuration.path("topic").asText().replace("//pubsub.googleapis.com/", "");
  }

  FakeBucket createBucket(String name) {
    return buckets.computeIfAbsent(name, key -> new FakeBucket(key, pubsub));
  }

  Response handleRequest(Request request) throws IOException {
    Matcher path = PATH.matcher(request.path());
    FakeApiException.checkCondition(path.matches(), 404, "Not Found");
    List<String> parts =
        Stream.of(path.group(1).split("/")).map(part -> URLDecoder.decode(part, UTF_8)).toList();
    if (parts.get(0).equals("projects")) {
      accessControl.checkPermission("resourcemanager.projects.get");
      return Response.ofJson(
          200,
          Map.of(
              "email_address",
              SERVICE_AGENT.formatted(
                  parts.get(1).replace(FakeGoogleCloud.PROJECT, FakeGoogleCloud.PROJECT_NUMBER))));
    }
    FakeBucket bucket = buckets.get(parts.get(1));
    FakeApiException.checkCondition(bucket != null, 404, "The specified bucket does not exist.");
    if (parts.size() == 2) {
      accessControl.checkPermission("storage.buckets.get");
      return Response.ofJson(
          200, Map.of("name", bucket.getName(), "projectNumber", bucket.getProjectNumber()));
    }
    synchronized (bucket) {
      return parts.get(2).equals("o")
          ? handleObjectRequest(bucket, parts.subList(3, parts.size()), request)
          : handleNotificationRequest(bucket, parts.get(parts.size() - 1), request);
    }
  }

  private Response handleObjectRequest(FakeBucket bucket, List<String> parts, Request request)
      throws IOException {
    switch (request.method() + parts.size()) {
      case "GET0" -> {
        accessControl.checkPermission("storage.objects.list");
        return Response.ofJson(200, FakeObjectListing.listPage(bucket, request));
      }
      case "GET1" -> {
        accessControl.checkPermission("storage.objects.get");
        FakeBucket.StoredObject object =
            getObject(bucket, parts.get(0), request.getParameter("generation"));
        return request.getParameter("alt").equals("media")
            ? downloadObject(bucket, object, request)
            : Response.ofJson(200, bucket.toResource(object));
      }
      case "POST0" -> {
        accessControl.checkPermission("storage.objects.create");
        return uploads.startUpload(bucket, request);
      }
      case "PUT0" -> {
        return uploads.resumeUpload(bucket, request);
      }
      case "DELETE1" -> {
        accessControl.checkPermission("storage.objects.delete");
        FakeBucket.StoredObject object =
            getObject(bucket, parts.get(0), request.getParameter("generation"));
        checkGeneration(object, request.getParameter("ifGenerationMatch"));
        bucket.deleteObject(object.name());
        if (!request.getParameter("generation").isEmpty()) {
          bucket.getNoncurrentObjects().remove(object.generation());
        }
        return Response.ofStatus(204);
      }
      case "POST4" -> {
        accessControl.checkPermission("storage.objects.move");
        return moveObject(bucket, getObject(bucket, parts.get(0), ""), parts.get(3), request);
      }
      case "POST6" -> {
        accessControl.checkPermission("storage.objects.create");
        return rewriteObject(bucket, getObject(bucket, parts.get(0), ""), parts.get(5), request);
      }
      default -> throw new FakeApiException(400, "Unknown request  " + request.path());
    }
  }

  /** Requires two requests, as a large object would. */
  private static Response rewriteObject(
      FakeBucket bucket, FakeBucket.StoredObject source, String name, Request request) {
    checkGeneration(source, request.getParameter("ifSourceGenerationMatch"));
    checkGeneration(bucket.getLiveObjects().get(name), request.getParameter("ifGenerationMatch"));
    String token = "rewrite-" + source.generation();
    if (!request.getParameter("rewriteToken").equals(token)) {
      return Response.ofJson(200, Map.of("done", false, "rewriteToken", token));
    }
    bucket.putObject(name, source.content(), source.encoding());
    return Response.ofJson(
        200,
        Map.of("done", true, "resource", bucket.toResource(bucket.getLiveObjects().get(name))));
  }

  /** Implements {@code objects.move}, which the Hadoop connector uses to rename. */
  private static Response moveObject(
      FakeBucket bucket, FakeBucket.StoredObject source, String name, Request request) {
    checkGeneration(source, request.getParameter("ifSourceGenerationMatch"));
    checkGeneration(bucket.getLiveObjects().get(name), request.getParameter("ifGenerationMatch"));
    bucket.putObject(name, source.content(), source.encoding());
    bucket.deleteObject(source.name());
    return Response.ofJson(200, bucket.toResource(bucket.getLiveObjects().get(name)));
  }

  private static Response downloadObject(
      FakeBucket bucket, FakeBucket.StoredObject object, Request request) {
    String range = request.getHeader("Range");
    int from = range.isEmpty() ? 0 : Integer.parseInt(range.replaceAll("bytes=(\\d+)-.*", "$1"));
    byte[] content = object.content();
    FakeApiException.checkCondition(
        range.isEmpty() || from < content.length, 416, "Range not satisfiable");
    byte[] body = Arrays.copyOfRange(content, from, content.length);
    return new Response(
        range.isEmpty() ? 200 : 206,
        object.encoding().isEmpty() ? Map.of() : Map.of("Content-Encoding", object.encoding()),
        body,
        bucket.shouldTruncate() ? body.length / 2 : body.length);
  }

  private static FakeBucket.StoredObject getObject(
      FakeBucket bucket, String name, String generation) {
    FakeBucket.StoredObject object = bucket.getLiveObjects().get(name);
    if (!generation.isEmpty()
        && (object == null || object.generation() != Long.parseLong(generation))) {
      object = bucket.getNoncurrentObjects().get(Long.parseLong(generation));
    }
    FakeApiException.checkCondition(
        object != null, 404, "No such object: " + bucket.getName() + "/" + name);
    return object;
  }

  static void checkGeneration(FakeBucket.@Nullable StoredObject object, String expected) {
    FakeApiException.checkCondition(
        expected.isEmpty()
            || Long.parseLong(expected) == (object == null ? 0 : object.generation()),
        412,
        "At least one of the pre-conditions you specified did not hold.");
  }

  private Response handleNotificationRequest(FakeBucket bucket, String id, Request request)
      throws IOException {
    if (request.method().equals("GET")) {
      accessControl.checkPermission("storage.buckets.get");
      List<JsonNode> all = bucket.getNotifications();
      return Response.ofJson(200, all.isEmpty() ? Map.of() : Map.of("items", all));
    }
    accessControl.checkPermission("storage.buckets.update");
    if (request.method().equals("DELETE")) {
      boolean removed =
          bucket.getNotifications().removeIf(old -> old.path("id").asText().equals(id));
      FakeApiException.checkCondition(removed, 404, "Not Found");
      return Response.ofStatus(204);
    }
    JsonNode configuration = request.parseJson();
    FakeApiException.checkCondition(
        // The first request for a topic always fails, as if the grant had not yet propagated.
        !requestedTopics.add(getTopic(configuration))
            && pubsub.mayPublish(
                getTopic(configuration), SERVICE_AGENT.formatted(bucket.getProjectNumber())),
        403,
        "The service account does not have permission to publish messages to the topic.");
    return Response.ofJson(200, bucket.insertNotification((ObjectNode) configuration));
  }
}
