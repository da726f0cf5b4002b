package dev.longshore.spark.source;

import dev.longshore.core.Clock;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.testing.InMemoryEventQueue;
import dev.longshore.core.testing.InMemoryObjectStore;
import dev.longshore.hadoop.CloudProvider;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;

/** Serves {@code mem://} buckets, and keeps a list of the notifications set up for them. */
public final class InMemoryCloudProvider implements CloudProvider {
  private static final Map<String, InMemoryObjectStore> BUCKETS = new ConcurrentHashMap<>();
  private static final List<Provisioner.Resources> RESOURCES = new CopyOnWriteArrayList<>();

  public static InMemoryObjectStore newBucket() {
    return BUCKETS.computeIfAbsent(
        UUID.randomUUID().toString(), name -> new InMemoryObjectStore(name, Clock.SYSTEM));
  }

  @Override
  public Optional<FileStore> findStore(Location location, Configuration hadoop, Options options) {
    return Optional.ofNullable(BUCKETS.get(location.authority()));
  }

  @Override
  public Optional<Provisioner> findProvisioner(
      Location directory, Configuration hadoop, Options options) {
    boolean isSupported =
        BUCKETS.containsKey(directory.authority())
            || directory.authority().isEmpty() && !directory.isLocal();
    return isSupported ? Optional.of(new InMemoryProvisioner(directory)) : Optional.empty();
  }

  private record InMemoryProvisioner(Location directory) implements Provisioner {
    @Override
    public Optional<String> getConfiguredQueue() {
      return Optional.empty();
    }

    @Override
    public SetUpResult setUpResources(String streamId) {
      Resources resources =
          new Resources(
              streamId,
              directory.toString(),
              "queue-" + streamId,
              Map.of("topicArn", "topic-" + streamId));
      RESOURCES.add(resources);
      return new SetUpResult(resources, true);
    }

    @Override
    public EventQueue openQueue(String queue) {
      InMemoryEventQueue opened = new InMemoryEventQueue(Clock.SYSTEM);
      opened.exists = true;
      return opened;
    }

    @Override
    public List<Resources> listResources() {
      return RESOURCES.stream()
          .filter(resources ->
              directory.authority().isEmpty()
                  || directory.contains(Location.parse(resources.path())))
          .toList();
    }

    @Override
    public List<Resources> tearDownResources(String streamId) {
      List<Resources> removed =
          listResources().stream()
              .filter(resources -> resources.streamId().equals(streamId))
              .toList();
      RESOURCES.removeAll(removed);
      return removed;
    }

    @Override
    public Duration getPropagationDelay() {
      return Duration.ZERO;
    }

    @Override
    public void close() {}
  }
}
