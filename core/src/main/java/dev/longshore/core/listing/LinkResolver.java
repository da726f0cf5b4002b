package dev.longshore.core.listing;

import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.filter.RealKeyFilter;
import dev.longshore.core.store.DirectoryStore;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Decides, during one listing, which symbolic links are followed and under which single key a file
 * behind them is proposed. Thread-safe.
 */
final class LinkResolver {
  private final DirectoryStore store;
  private final FileFilter filter;
  private final RealKeyFilter realKeyFilter;
  private final LinkRegistry registry;
  private final Set<String> proposedKeys = ConcurrentHashMap.newKeySet();

  LinkResolver(DirectoryStore store, FileFilter filter, LinkRegistry registry) throws IOException {
    this.store = store;
    this.filter = filter;
    this.registry = registry;
    realKeyFilter = new RealKeyFilter(filter);
  }

  /** Registers the link at {@code key} and returns its real target; empty if it is not followed. */
  Optional<String> followLink(String key) throws IOException {
    Optional<String> target = findTarget(key);
    if (target.isPresent()) {
      synchronized (registry) {
        if (registry.isEmpty()) {
          // The ledger may predate the registry and know this target under any existing link.
          registerLinksUnder(filter.getBase().key());
        }
        registry.addLink(toLinkKey(key, target.get()), target.get());
      }
    }
    return target;
  }

  private Optional<String> findTarget(String key) throws IOException {
    boolean isSelectedAsFile = filter.acceptsKey(key);
    boolean isSelectedAsDirectory = filter.mayContainFiles(key + "/");
    if (!isSelectedAsFile && !isSelectedAsDirectory) {
      return Optional.empty();
    }
    return store
        .resolveLink(key)
        .filter(target -> Keys.isDirectory(target) ? isSelectedAsDirectory : isSelectedAsFile)
        .filter(realKeyFilter::isReadThroughLink);
  }

  private static String toLinkKey(String key, String target) {
    return Keys.isDirectory(target) ? key + "/" : key;
  }

  /** Walks the tree in key order, so that the choice among equivalent links is deterministic. */
  private void registerLinksUnder(String directory) throws IOException {
    List<String> children = new ArrayList<>();
    store.listDirectory(
        directory,
        new DirectoryStore.Visitor() {
          @Override
          public void visitFile(FileInfo file) {}

          @Override
          public void visitDirectory(String key) {
            children.add(key);
          }

          @Override
          public void visitLink(String key) {
            children.add(key);
          }
        });
    children.sort(Keys.BYTE_ORDER);
    for (String child : children) {
      String key = child;
      Optional<String> target = Keys.isDirectory(child) ? Optional.empty() : findTarget(child);
      if (target.isPresent()) {
        key = toLinkKey(child, target.get());
        registry.addLink(key, target.get());
      }
      if (Keys.isDirectory(key) && filter.mayContainFiles(key)) {
        registerLinksUnder(key);
      }
    }
  }

  /** Returns whether the file or directory at {@code realKey} is listed through links. */
  boolean isReadThroughLink(String realKey) {
    return realKeyFilter.isReadThroughLink(realKey);
  }

  /**
   * Returns {@code file} under the one key that represents it; empty if the ledger already has this
   * version under any of its aliases.
   */
  Optional<FileInfo> resolveFile(FileInfo file, String realKey) throws IOException {
    List<LinkRegistry.Alias> aliases = registry.findAliases(realKey);
    if (aliases.size() == 1 && !aliases.get(0).isRetargeted()) {
      return Optional.of(file);
    }
    for (LinkRegistry.Alias alias : aliases) {
      if (registry.isSupersededVersion(file.withKey(alias.key()))) {
        return Optional.empty();
      }
      if (registry.findLatestVersion(alias.key()).filter(file::isSameVersion).isPresent()) {
        // Under its own key it is still proposed, so that the consumer sees that it exists.
        return alias.key().equals(file.key()) ? Optional.of(file) : Optional.empty();
      }
    }
    return Optional.of(file.withKey(chooseKey(file, realKey, aliases).orElse(file.key())));
  }

  /**
   * Among the aliases that currently lead to {@code realKey}, prefers one under which the ledger
   * knows an earlier version of this file, and then one that no other file has occupied.
   */
  private Optional<String> chooseKey(
      FileInfo file, String realKey, List<LinkRegistry.Alias> aliases) throws IOException {
    List<String> unusedKeys = new ArrayList<>();
    List<FileInfo> occupants = new ArrayList<>();
    for (LinkRegistry.Alias alias : aliases) {
      if (filter.acceptsKey(alias.key()) && store.resolveRealKey(alias.key()).equals(realKey)) {
        Optional<FileInfo> known = registry.findLatestVersion(alias.key());
        if (known.isEmpty()) {
          unusedKeys.add(alias.key());
        } else if (alias.isRetargeted() && !known.get().isSameVersion(file)) {
          occupants.add(known.get());
        } else {
          return Optional.of(alias.key());
        }
      }
    }
    if (!unusedKeys.isEmpty() || occupants.isEmpty()) {
      return unusedKeys.stream().findFirst();
    }
    registry.addSupersededVersion(occupants.get(0));
    return Optional.of(occupants.get(0).key());
  }

  /** Returns true the first time that {@code key} is passed during this listing. */
  boolean markProposed(String key) {
    return proposedKeys.add(key);
  }

  void flushRegistry() throws IOException {
    registry.flushLog();
  }
}
