package dev.longshore.gcp;

import com.google.api.services.pubsub.Pubsub;
import com.google.api.services.pubsub.model.Binding;
import com.google.api.services.pubsub.model.ExpirationPolicy;
import com.google.api.services.pubsub.model.ListSubscriptionsResponse;
import com.google.api.services.pubsub.model.ListTopicsResponse;
import com.google.api.services.pubsub.model.Policy;
import com.google.api.services.pubsub.model.SetIamPolicyRequest;
import com.google.api.services.pubsub.model.Subscription;
import com.google.api.services.pubsub.model.Topic;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Manages one project's topics and subscriptions. A stream has one of each, with the same name. */
final class PubSubAdmin {
  private static final String PUBLISHER_ROLE = "roles/pubsub.publisher";
  private static final ErrorCode TOPIC_FAILED = ErrorCode.CF_FAILED_TO_CREATED_PUBSUB_TOPIC;
  private static final ErrorCode SUBSCRIPTION_FAILED =
      ErrorCode.CF_FAILED_TO_CREATED_PUBSUB_SUBSCRIPTION;
  private static final int POLICY_WITH_CONDITIONS = 3;

  private final Pubsub.Projects.Topics topics;
  private final Pubsub.Projects.Subscriptions subscriptions;
  private final String project;

  PubSubAdmin(Pubsub pubsub, String projectId) {
    this.topics = pubsub.projects().topics();
    this.subscriptions = pubsub.projects().subscriptions();
    this.project = "projects/" + projectId;
  }

  String getTopicPath(String name) {
    return project + "/topics/" + name;
  }

  String getSubscriptionPath(String name) {
    return project + "/subscriptions/" + name;
  }

  /** Returns whether the topic was created. */
  boolean ensureTopic(String name, Map<String, String> labels) throws IOException {
    String topic = getTopicPath(name);
    if (AdminRequests.executeIfExists("pubsub.topics.get", topic, topics.get(topic)).isPresent()) {
      return false;
    }
    AdminRequests.createIfAbsent(
        "pubsub.topics.create",
        topic,
        topics.create(topic, new Topic().setLabels(labels)),
        TOPIC_FAILED);
    return true;
  }

  /**
   * Returns whether the publisher role was granted. The policy's etag makes the update conditional.
   */
  boolean ensurePublisher(String name, String email) throws IOException {
    String topic = getTopicPath(name);
    String member = "serviceAccount:" + email;
    Policy policy =
        AdminRequests.execute(
            "pubsub.topics.getIamPolicy",
            topic,
            topics.getIamPolicy(topic).setOptionsRequestedPolicyVersion(POLICY_WITH_CONDITIONS));
    List<Binding> bindings =
        new ArrayList<>(Objects.requireNonNullElse(policy.getBindings(), List.of()));
    if (bindings.stream()
        .anyMatch(grant ->
            grant.getRole().equals(PUBLISHER_ROLE) && grant.getMembers().contains(member))) {
      return false;
    }
    bindings.add(new Binding().setRole(PUBLISHER_ROLE).setMembers(List.of(member)));
    AdminRequests.execute(
        "pubsub.topics.setIamPolicy",
        topic,
        topics.setIamPolicy(
            topic, new SetIamPolicyRequest().setPolicy(policy.setBindings(bindings))));
    return true;
  }

  /** Returns whether the subscription was created, or recreated for a new topic. */
  boolean ensureSubscription(String name, Map<String, String> labels) throws IOException {
    String path = getSubscriptionPath(name);
    Optional<Subscription> found =
        AdminRequests.executeIfExists("pubsub.subscriptions.get", path, subscriptions.get(path));
    if (found.isPresent()) {
      if (!PubSubQueue.isDetached(found.get())) {
        return false;
      }
      deleteSubscription(name);
    }
    Subscription subscription =
        new Subscription()
            .setTopic(getTopicPath(name))
            .setLabels(labels)
            .setAckDeadlineSeconds(60)
            // A policy without a TTL disables the default expiry after 31 idle days.
            .setExpirationPolicy(new ExpirationPolicy());
    AdminRequests.createIfAbsent(
        "pubsub.subscriptions.create",
        path,
        subscriptions.create(path, subscription),
        SUBSCRIPTION_FAILED);
    return true;
  }

  /** Returns the owner of each managed topic or subscription, keyed by resource name. */
  Map<String, ResourceLabels.Owner> listManagedResources() throws IOException {
    Map<String, ResourceLabels.Owner> owners = new TreeMap<>();
    BiConsumer<String, Optional<ResourceLabels.Owner>> addOwner =
        (path, owner) -> owner.ifPresent(found -> owners.put(Keys.getName(path), found));
    String token = null;
    do {
      ListTopicsResponse page =
          AdminRequests.execute(
              "pubsub.topics.list", project, topics.list(project).setPageToken(token));
      Stream.ofNullable(page.getTopics())
          .flatMap(List::stream)
          .forEach(topic ->
              addOwner.accept(topic.getName(), ResourceLabels.parseOwner(topic.getLabels())));
      token = page.getNextPageToken();
    } while (token != null && !token.isEmpty());
    token = null;
    do {
      ListSubscriptionsResponse page =
          AdminRequests.execute(
              "pubsub.subscriptions.list",
              project,
              subscriptions.list(project).setPageToken(token));
      Stream.ofNullable(page.getSubscriptions())
          .flatMap(List::stream)
          .forEach(found ->
              addOwner.accept(found.getName(), ResourceLabels.parseOwner(found.getLabels())));
      token = page.getNextPageToken();
    } while (token != null && !token.isEmpty());
    return owners;
  }

  void deleteResources(String name) throws IOException {
    deleteSubscription(name);
    AdminRequests.executeIfExists(
        "pubsub.topics.delete", getTopicPath(name), topics.delete(getTopicPath(name)));
  }

  private void deleteSubscription(String name) throws IOException {
    String path = getSubscriptionPath(name);
    AdminRequests.executeIfExists("pubsub.subscriptions.delete", path, subscriptions.delete(path));
  }
}
