package dev.longshore.core.listing;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Every symbolic link that has led from a source to a target outside it. From these it derives all
 * keys under which the ledger may know a file, even after a link is removed or retargeted.
 * Thread-safe.
 */
public final class LinkRegistry {
  /** Looks up files in the ledger. */
  @FunctionalInterface
  public interface VersionLookup {
    /** Returns the latest version that was registered at {@code key}. */
    Optional<FileInfo> findLatestVersion(String key) throws IOException;
  }

  /**
   * A key that has led to some real file.
   *
   * @param ordinal the position of its link in registration order
   * @param isRetargeted whether its link has had more than one target
   */
  record Alias(String key, int ordinal, boolean isRetargeted) {}

  private record Registration(String linkKey, int ordinal) {}

  private final @Nullable LinkLog log;
  private final boolean isWritable;
  private final VersionLookup ledger;
  private final Set<LinkLog.Link> links = new LinkedHashSet<>();
  private final Set<LinkLog.Version> supersededVersions = new HashSet<>();
  private final Map<String, List<Registration>> registrationsByTarget = new HashMap<>();
  private final Map<String, Integer> targetCounts = new HashMap<>();
  private LinkLog.Segment unwritten = LinkLog.Segment.createEmpty();
  private boolean isLoaded;

  /** Creates the registry of a stream, stored in its checkpoint. Performs no I/O. */
  public LinkRegistry(FileStore checkpointStore, Location sourceDirectory, VersionLookup ledger) {
    this(new LinkLog(checkpointStore, sourceDirectory), true, ledger);
  }

  private LinkRegistry(@Nullable LinkLog log, boolean isWritable, VersionLookup ledger) {
    this.log = log;
    this.isWritable = isWritable;
    this.ledger = ledger;
  }

  /** Returns a view of a stream's registry that keeps additions in memory. */
  public static LinkRegistry ofReadOnly(
      FileStore checkpointStore, Location sourceDirectory, VersionLookup ledger) {
    return new LinkRegistry(new LinkLog(checkpointStore, sourceDirectory), false, ledger);
  }

  /** Returns an empty registry for a listing without a ledger. */
  static LinkRegistry ofMemory() {
    return new LinkRegistry(null, false, key -> Optional.empty());
  }

  synchronized boolean isEmpty() throws IOException {
    loadLog();
    return links.isEmpty();
  }

  /** Registers a link. Both keys end with a slash if the target is a directory. */
  synchronized void addLink(String linkKey, String realKey) throws IOException {
    loadLog();
    LinkLog.Link link = new LinkLog.Link(linkKey, realKey);
    if (indexLink(link)) {
      unwritten.links().add(link);
    }
  }

  /** Records a version that the ledger is about to replace by another file at the same key. */
  synchronized void addSupersededVersion(FileInfo file) {
    if (supersededVersions.add(LinkLog.Version.of(file))) {
      unwritten.supersededVersions().add(LinkLog.Version.of(file));
    }
  }

  synchronized boolean isSupersededVersion(FileInfo file) {
    return supersededVersions.contains(LinkLog.Version.of(file));
  }

  Optional<FileInfo> findLatestVersion(String key) throws IOException {
    return ledger.findLatestVersion(key);
  }

  /** Returns every key that has led to the file at {@code realKey}, in registration order. */
  synchronized List<Alias> findAliases(String realKey) {
    List<Alias> aliases = new ArrayList<>();
    for (String target = realKey; !target.isEmpty(); target = Keys.getParent(target)) {
      for (Registration link : registrationsByTarget.getOrDefault(target, List.of())) {
        String key = link.linkKey() + realKey.substring(target.length());
        aliases.add(
            new Alias(key, link.ordinal(), targetCounts.getOrDefault(link.linkKey(), 0) > 1));
      }
    }
    aliases.sort(Comparator.comparingInt(Alias::ordinal));
    return aliases;
  }

  /** Makes all additions durable. Must precede the registration of any file under a new link. */
  synchronized void flushLog() throws IOException {
    if (log == null || !isWritable || unwritten.equals(LinkLog.Segment.createEmpty())) {
      return;
    }
    if (log.needsCompaction()) {
      log.replaceSegments(new LinkLog.Segment(List.copyOf(links), List.copyOf(supersededVersions)));
    } else {
      log.appendSegment(unwritten);
    }
    unwritten = LinkLog.Segment.createEmpty();
  }

  private void loadLog() throws IOException {
    if (!isLoaded && log != null) {
      for (LinkLog.Segment segment : log.readSegments()) {
        segment.links().forEach(this::indexLink);
        supersededVersions.addAll(segment.supersededVersions());
      }
    }
    isLoaded = true;
  }

  private boolean indexLink(LinkLog.Link link) {
    if (!links.add(link)) {
      return false;
    }
    registrationsByTarget
        .computeIfAbsent(link.target(), target -> new ArrayList<>(1))
        .add(new Registration(link.key(), links.size()));
    targetCounts.merge(link.key(), 1, Integer::sum);
    return true;
  }
}
