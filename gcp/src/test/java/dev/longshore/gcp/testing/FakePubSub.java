package dev.longshore.gcp.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.longshore.core.store.Keys;
import dev.longshore.core.testing.LoopbackHttpServer;
import dev.longshore.core.testing.LoopbackHttpServer.Request;
import dev.longshore.core.testing.LoopbackHttpServer.Response;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Pub/Sub's REST API: topics, their policies, and pull subscriptions. */
public final class FakePubSub {
  private static final Pattern PATH =
      Pattern.compile("/v1/(projects/([^/]+)/(topics|subscriptions)(?:/([^:]+))?)(?::(\\w+))?");
  private static final int MAX_REQUEST_BYTES = 512 << 10;

  private final FakeAccessControl accessControl;
  private final NavigableMap<String, ObjectNode> resources = new ConcurrentSkipListMap<>();
  private final Map<String, ObjectNode> policies = new ConcurrentHashMap<>();
  private final Map<String, FakeSubscription> backlogs = new ConcurrentHashMap<>();
  private final AtomicLong ids = new AtomicLong();

  FakePubSub(FakeAccessControl accessControl) {
    this.accessControl = accessControl;
  }

  /** Topics and subscriptions, by their full names. */
  public Map<String, ObjectNode> getResources() {
    return resources;
  }

  public FakeSubscription getSubscription(String subscription) {
    FakeSubscription backlog = backlogs.get(subscription);
    FakeApiException.checkCondition(backlog != null, 404, "Resource not found");
    return backlog;
  }

  /**
   * Creates a topic and a subscription with default settings, and returns the subscription name.
   */
  public String subscribeToBucket(FakeBucket bucket, String prefix, String payloadFormat) {
    String name = "own-" + ids.incrementAndGet();
    String topic = "projects/" + FakeGoogleCloud.PROJECT + "/topics/" + name;
    String subscription = topic.replace("/topics/", "/subscriptions/");
    createResource(topic, LoopbackHttpServer.JSON.createObjectNode());
    createResource(subscription, LoopbackHttpServer.JSON.createObjectNode().put("topic", topic));
    bucket.addNotification(topic, prefix, payloadFormat);
    return subscription;
  }

  public String getTopic(String subscription) {
    return getResource(subscription).path("topic").asText();
  }

  /** {@code data} is Base64. The message is dropped if the topic has no subscription. */
  public void publishMessage(String topic, Map<String, String> attributes, String data) {
    Map<String, Object> message = new HashMap<>();
    message.put("messageId", Long.toString(ids.incrementAndGet()));
    message.put("publishTime", Instant.now().toString());
    if (!attributes.isEmpty()) {
      message.put("attributes", attributes);
    }
    if (!data.isEmpty()) {
      message.put("data", data);
    }
    findSubscriptions(topic)
        .forEach(found -> getSubscription(found.path("name").asText()).addMessage(message));
  }

  public void deleteResource(String name) {
    getResource(name);
    resources.remove(name);
    policies.remove(name);
    findSubscriptions(name).forEach(orphan -> orphan.put("topic", "_deleted-topic_"));
    Optional.ofNullable(backlogs.remove(name)).ifPresent(FakeSubscription::markDeleted);
  }

  boolean mayPublish(String topic, String email) {
    return resources.containsKey(topic)
        && getPolicy(topic)
            .path("bindings")
            .valueStream()
            .anyMatch(grant ->
                grant.path("role").asText().equals("roles/pubsub.publisher")
                    && grant.path("members").toString().contains("serviceAccount:" + email));
  }

  Response handleRequest(Request request) throws IOException, InterruptedException {
    Matcher path = PATH.matcher(request.path());
    FakeApiException.checkCondition(path.matches(), 404, "Not Found");
    FakeApiException.checkCondition(
        path.group(2).equals(FakeGoogleCloud.PROJECT), 404, "Project not found");
    FakeApiException.checkCondition(
        request.body().length <= MAX_REQUEST_BYTES, 400, "Request too large");
    String verb =
        path.group(5) != null
            ? path.group(5)
            : switch (request.method()) {
              case "PUT" -> "create";
              case "DELETE" -> "delete";
              default -> path.group(4) == null ? "list" : "get";
            };
    boolean consumes = Set.of("pull", "acknowledge", "modifyAckDeadline").contains(verb);
    accessControl.checkPermission(
        "pubsub.%s.%s".formatted(path.group(3), consumes ? "consume" : verb));
    return Response.ofJson(200, dispatchRequest(verb, path.group(1), request));
  }

  private Object dispatchRequest(String verb, String name, Request request)
      throws IOException, InterruptedException {
    Object emptyResponse = Map.of();
    switch (verb) {
      case "acknowledge" -> getSubscription(name).acknowledgeMessages(request.parseJson());
      case "modifyAckDeadline" -> getSubscription(name).modifyDeadline(request.parseJson());
      case "delete" -> deleteResource(name);
      default -> {
        return switch (verb) {
          case "create" -> createResource(name, (ObjectNode) request.parseJson());
          case "get" -> getResource(name);
          case "list" -> listResources(name, request.getParameter("pageToken"));
          case "pull" -> getSubscription(name).pullMessages(request.parseJson());
          case "getIamPolicy" -> getPolicy(name);
          case "setIamPolicy" -> setPolicy(name, (ObjectNode) request.parseJson().path("policy"));
          default -> throw new FakeApiException(400, "Unknown call " + verb);
        };
      }
    }
    return emptyResponse;
  }

  private synchronized JsonNode createResource(String name, ObjectNode resource) {
    FakeApiException.checkCondition(
        Keys.getName(name).matches("(?!goog)[A-Za-z][\\w.~+%-]{2,254}"),
        400,
        "Invalid resource name");
    FakeApiException.checkCondition(!resources.containsKey(name), 409, "Resource already exists");
    FakeApiException.checkCondition(
        resource.path("labels").size() <= 64
            && resource
                .path("labels")
                .propertyStream()
                .allMatch(label ->
                    label.getKey().matches("[a-z][a-z0-9_-]{0,62}")
                        && label.getValue().asText().matches("[a-z0-9_-]{0,63}")),
        400,
        "Invalid labels");
    if (name.contains("/subscriptions/")) {
      getResource(resource.path("topic").asText());
      int deadline = resource.path("ackDeadlineSeconds").asInt(10);
      FakeApiException.checkCondition(
          deadline >= 10 && deadline <= 600, 400, "Invalid ack deadline");
      resource.putIfAbsent("messageRetentionDuration", resource.textNode("604800s"));
      resource.putIfAbsent("expirationPolicy", resource.objectNode().put("ttl", "2678400s"));
      backlogs.put(name, new FakeSubscription(deadline));
    }
    resources.put(name, resource.put("name", name));
    return resource;
  }

  private ObjectNode getResource(String name) {
    ObjectNode resource = resources.get(name);
    FakeApiException.checkCondition(resource != null, 404, "Resource not found");
    return resource;
  }

  /** Returns one resource per page. */
  private Map<String, Object> listResources(String collection, String token) {
    String next = resources.higherKey(token.isEmpty() ? collection : token);
    return next == null || !next.startsWith(collection)
        ? Map.of()
        : Map.of(Keys.getName(collection), List.of(getResource(next)), "nextPageToken", next);
  }

  private ObjectNode getPolicy(String topic) {
    return policies.getOrDefault(topic, getResource(topic).objectNode().put("etag", "ACAB"));
  }

  private synchronized JsonNode setPolicy(String topic, ObjectNode policy) {
    FakeApiException.checkCondition(
        policy.path("etag").equals(getPolicy(topic).path("etag")), 409, "Stale etag");
    policies.put(topic, policy.put("etag", "%04d".formatted(ids.incrementAndGet() % 10_000)));
    return policy;
  }

  private List<ObjectNode> findSubscriptions(String topic) {
    return resources.values().stream()
        .filter(resource -> resource.path("topic").asText().equals(topic))
        .toList();
  }
}
