package dev.longshore.core.discovery;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import dev.longshore.core.discovery.FileDeduplicator.Evidence;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.listing.KeyRange;
import dev.longshore.core.listing.ListingConsumer;
import dev.longshore.core.listing.ListingPlan;
import dev.longshore.core.listing.ParallelListing;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Turns events into proposals: rewrites their paths, and looks up what they omit. */
final class EventRouter {
  /** The outcome of an event, in ascending order of precedence. */
  enum Result {
    /** Registered, already known, or irrelevant to every consumer. */
    HANDLED,
    /** For another path, so perhaps for another consumer. */
    FOREIGN,
    /** Its file is deferred, so the message must be redelivered. */
    DEFERRED
  }

  private final Counters counters;
  private final FileFilter filter;
  private final FileDeduplicator deduplicator;

  /** Longer prefixes come before the shorter ones that they start with. */
  private final Map<String, Location> rewrites = new TreeMap<>(Comparator.<String>reverseOrder());

  EventRouter(
      FileFilter filter,
      Options options,
      FileDeduplicator deduplicator,
      FileStoreFactory stores,
      Counters counters) {
    this.counters = counters;
    this.deduplicator = deduplicator;
    this.filter = filter;
    options
        .find(NotificationOptions.PATH_REWRITES)
        .map(EventRouter::parseRewrites)
        .ifPresent(
            all -> all.forEach((from, to) -> rewrites.put(from, stores.resolveLocation(to))));
  }

  private static Map<String, String> parseRewrites(String json) {
    try {
      JsonNode object = new ObjectMapper().readTree(json);
      Map<String, String> rewrites = new HashMap<>();
      object.properties().stream()
          .filter(rewrite -> rewrite.getValue().isTextual())
          .forEach(rewrite ->
              rewrites.put(Keys.toDirectoryKey(rewrite.getKey()), rewrite.getValue().asText()));
      if (object.isObject() && rewrites.size() == object.size()) {
        return rewrites;
      }
      throw createRewritesError(null);
    } catch (JsonProcessingException e) {
      throw createRewritesError(e);
    }
  }

  private static CloudFilesException createRewritesError(@Nullable Throwable cause) {
    return new CloudFilesException(
        ErrorCode.CF_INVALID_OPTION_VALUE,
        NotificationOptions.PATH_REWRITES
            + " must be a JSON object such as {\"bucket/raw\": \"/mnt/raw\"}.",
        cause);
  }

  Location getLoadPath() {
    return filter.getLoadPath();
  }

  Result routeEvent(FileEvent event) throws IOException {
    Location location = rewriteLocation(event.location());
    if (!location.getFileSystemUri().equals(filter.getBase().getFileSystemUri())) {
      return Result.FOREIGN;
    }
    if (event instanceof FileEvent.Other) {
      return filter.getBase().contains(location) ? Result.HANDLED : Result.FOREIGN;
    }
    if (event instanceof FileEvent.DirectoryCreated) {
      return routeDirectory(location.toDirectory().key());
    }
    if (event instanceof FileEvent.Created created && location.equals(event.location())) {
      return routeCreated(
          new FileInfo(location.key(), created.size(), created.time(), created.versionTag()));
    }
    // Under a rewritten path, the store may format the version tag differently.
    List<String> keys = new ArrayList<>(List.of(location.key()));
    if (event instanceof FileEvent.LookupRequired lookup) {
      lookup
          .alternativeKeys()
          .forEach(key -> keys.add(rewriteLocation(event.location().withKey(key)).key()));
    }
    long minSize =
        event instanceof FileEvent.LookupRequired lookup && lookup.mayBeIncomplete() ? 0 : 1;
    Result result = classifyUnselectedKey(location.key());
    for (String key : keys.stream().filter(filter::acceptsKey).toList()) {
      result =
          routeKey(key, minSize) == Result.DEFERRED || result == Result.DEFERRED
              ? Result.DEFERRED
              : Result.HANDLED;
    }
    return result;
  }

  private Result routeCreated(FileInfo file) throws IOException {
    if (!filter.acceptsKey(file.key())) {
      return classifyUnselectedKey(file.key());
    }
    // An event's time is only close to the file's, which a filter on time needs exactly.
    boolean isDecided =
        !filter.filtersByTime()
            && deduplicator
                .addFiles(List.of(file), DiscoveryMode.NOTIFICATION, Evidence.PUBLISHED)
                .pendingKeys()
                .isEmpty();
    return isDecided ? Result.HANDLED : routeKey(file.key(), 1);
  }

  private Result routeKey(String key, long minSize) throws IOException {
    List<FileInfo> current =
        filter
            .getStore()
            .statFile(key)
            .filter(file -> file.size() >= minSize)
            .filter(filter::acceptsFile)
            .stream()
            .toList();
    return deduplicator
            .addFiles(current, DiscoveryMode.NOTIFICATION, Evidence.CURRENT_AFTER_EVENT)
            .pendingKeys()
            .isEmpty()
        ? Result.HANDLED
        : Result.DEFERRED;
  }

  private Result routeDirectory(String directory) throws IOException {
    if (!filter.mayContainFiles(directory)) {
      return classifyUnselectedKey(directory);
    }
    ListingPlan plan =
        new ListingPlan(List.of(KeyRange.ofDirectory(directory)), Set.of(), List.of());
    AtomicBoolean hasDeferredFiles = new AtomicBoolean();
    ListingConsumer consumer =
        files -> {
          List<FileInfo> nonEmpty = files.stream().filter(file -> file.size() > 0).toList();
          ListingConsumer.Result result =
              deduplicator.addFiles(nonEmpty, DiscoveryMode.NOTIFICATION, Evidence.PUBLISHED);
          hasDeferredFiles.compareAndSet(false, !result.pendingKeys().isEmpty());
          return result;
        };
    // On this thread, because a task of the pool must not wait for another.
    Deque<Runnable> tasks = new ArrayDeque<>();
    ParallelListing listing = ParallelListing.startListing(filter, plan, consumer, tasks::add);
    while (!tasks.isEmpty()) {
      tasks.remove().run();
    }
    counters.addValue(
        Counters.Counter.LIST_CALLS,
        Futures.awaitResult(listing.getCompletion()).getRequestCount());
    return hasDeferredFiles.get() ? Result.DEFERRED : Result.HANDLED;
  }

  private Result classifyUnselectedKey(String key) {
    return filter.isHidden(key) ? Result.HANDLED : Result.FOREIGN;
  }

  private Location rewriteLocation(Location location) {
    String path = location.authority().replaceFirst("(@[^.]*)\\..*", "$1") + "/" + location.key();
    for (Map.Entry<String, Location> rewrite : rewrites.entrySet()) {
      if (path.startsWith(rewrite.getKey())) {
        return rewrite.getValue().resolve(path.substring(rewrite.getKey().length()));
      }
    }
    return location;
  }
}
