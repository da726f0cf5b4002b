package dev.longshore.core.listing;

import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.listing.ListingConsumer.DirectoryCacheEntry;
import dev.longshore.core.store.DirectoryStore;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists a file system: walks the directories that overlap the plan, and skips unchanged ones. */
final class DirectoryLister {
  private static final int FILE_BATCH_SIZE = 4096;

  /** Checking a directory or link takes as long as skipping this many known names. */
  private static final int DIRECTORY_COST = 5;

  /**
   * A directory as the listing reaches it.
   *
   * @param realKey its key with links resolved; null if no link under the base leads to it
   */
  private record Directory(String key, @Nullable String realKey) {
    @Nullable String toRealKey(String childKey) {
      return realKey == null ? null : realKey + childKey.substring(key.length());
    }
  }

  private final DirectoryStore store;
  private final FileFilter filter;
  private final ListingPlan plan;
  private final ListingConsumer consumer;
  private final ParallelListing listing;
  private final boolean usesCache;
  private @Nullable LinkResolver linkResolver;

  DirectoryLister(
      DirectoryStore store,
      FileFilter filter,
      ListingPlan plan,
      ListingConsumer consumer,
      ParallelListing listing)
      throws IOException {
    this.store = store;
    this.filter = filter;
    this.plan = plan;
    this.consumer = consumer;
    this.listing = listing;
    usesCache = consumer.isCacheEnabled() && store.hasReliableChangeTimes(filter.getBase().key());
  }

  void startListing() throws IOException {
    String base = filter.getBase().key();
    visitDirectory(new Directory(base, null), plan.coversDirectory(base, Keys.BYTE_ORDER));
  }

  private void visitDirectory(Directory directory, boolean isFullyCovered) throws IOException {
    listing.countDirectory();
    listing.addCost(DIRECTORY_COST);
    // Read before the listing, so that a concurrent change invalidates the cache entry.
    OptionalLong version =
        usesCache ? store.getDirectoryVersion(directory.key()) : OptionalLong.empty();
    Optional<DirectoryCacheEntry> cached =
        version.isEmpty()
            ? Optional.empty()
            : consumer
                .findCacheEntry(directory.key())
                .filter(entry -> entry.changeTime() == version.getAsLong());
    if (cached.isEmpty()) {
      listing.submitTask(() -> listDirectory(directory, isFullyCovered, version));
      return;
    }
    EntryCollector entries =
        new EntryCollector(directory, new ArrayList<>(cached.get().directories()));
    for (String key : cached.get().pendingKeys()) {
      if (Keys.isDirectory(key)) {
        entries.addPendingKey(key);
      } else if (!consumer.shouldSkipKey(key)) {
        store.visitEntry(key, entries);
      }
    }
    entries.flushFiles();
    Set<String> newDirectories = entries.findNewDirectories(isFullyCovered);
    if (entries.pendingKeys.size() < cached.get().pendingKeys().size()) {
      entries.updateCache(version.getAsLong());
    }
    entries.visitSubdirectories(isFullyCovered, newDirectories);
  }

  private void listDirectory(Directory directory, boolean isFullyCovered, OptionalLong version)
      throws IOException {
    EntryCollector entries = new EntryCollector(directory, new ArrayList<>());
    listing.countRequest();
    store.listDirectory(directory.key(), entries);
    entries.flushFiles();
    entries.directories.sort(Keys.BYTE_ORDER);
    entries.pendingKeys.addAll(entries.directories);
    Set<String> newDirectories = entries.findNewDirectories(isFullyCovered);
    if (version.isPresent()) {
      entries.updateCache(version.getAsLong());
    }
    entries.visitSubdirectories(isFullyCovered, newDirectories);
  }

  private synchronized LinkResolver getLinkResolver() throws IOException {
    if (linkResolver == null) {
      linkResolver = new LinkResolver(store, filter, consumer.getLinkRegistry());
    }
    return linkResolver;
  }

  /** Collects the entries of one directory and passes its files to the consumer. */
  private final class EntryCollector implements DirectoryStore.Visitor {
    private final Directory parent;
    private final List<String> directories;
    private final List<Directory> linkedDirectories = new ArrayList<>();
    private final Set<String> pendingKeys = new LinkedHashSet<>();
    private final List<FileInfo> files = new ArrayList<>();
    private boolean usesLinks;

    EntryCollector(Directory parent, List<String> directories) {
      this.parent = parent;
      this.directories = directories;
      usesLinks = parent.realKey() != null;
    }

    @Override
    public boolean shouldVisit(String key) throws IOException {
      listing.addCost(usesCache ? 0 : 1);
      return !consumer.shouldSkipKey(key);
    }

    @Override
    public void visitFile(FileInfo file) throws IOException {
      addFile(file, parent.toRealKey(file.key()));
    }

    @Override
    public void visitDirectory(String key) {
      if (filter.mayContainFiles(key)) {
        directories.add(key);
      }
    }

    @Override
    public void visitLink(String key) throws IOException {
      usesLinks = true;
      listing.addCost(DIRECTORY_COST);
      // A link's final target can appear or change without any change to this directory.
      addPendingKey(key);
      String target = getLinkResolver().followLink(key).orElse(null);
      if (target != null && Keys.isDirectory(target)) {
        linkedDirectories.add(new Directory(key + "/", target));
      } else if (target != null) {
        Optional<FileInfo> file = store.statFile(key);
        if (file.isPresent()) {
          addFile(file.get(), target);
        }
      }
    }

    private void addFile(FileInfo file, @Nullable String realKey) throws IOException {
      if (!filter.acceptsFile(file)) {
        return;
      }
      if (realKey == null) {
        files.add(file);
      } else if (getLinkResolver().isReadThroughLink(realKey)) {
        Optional<FileInfo> resolved = getLinkResolver().resolveFile(file, realKey);
        if (resolved.isPresent()) {
          addResolvedFile(file.key(), resolved.get());
        }
      }
      if (files.size() >= FILE_BATCH_SIZE) {
        flushFiles();
      }
    }

    private void addResolvedFile(String listedKey, FileInfo resolved) throws IOException {
      boolean isFirstProposal = getLinkResolver().markProposed(resolved.key());
      if (isFirstProposal) {
        files.add(resolved);
      }
      if (!isFirstProposal || !resolved.key().equals(listedKey)) {
        // The other link may disappear before the ledger has registered the file.
        addPendingKey(listedKey);
      }
    }

    private void addPendingKey(String key) {
      if (usesCache) {
        pendingKeys.add(key);
      }
    }

    private void flushFiles() throws IOException {
      if (usesLinks) {
        getLinkResolver().flushRegistry();
      }
      if (!files.isEmpty()) {
        for (String key : consumer.acceptFiles(List.copyOf(files)).pendingKeys()) {
          // A file that was proposed under another link is pending under its listed key.
          if (!usesLinks || Keys.getParent(key).equals(parent.key())) {
            addPendingKey(key);
          }
        }
        files.clear();
      }
    }

    private void updateCache(long version) throws IOException {
      consumer.putCacheEntry(
          parent.key(), new DirectoryCacheEntry(version, directories, List.copyOf(pendingKeys)));
    }

    /**
     * Returns the subdirectories without a known file, if the plan asks for them. The others stop
     * being pending, so an unchanged directory costs no further lookup for them.
     */
    private Set<String> findNewDirectories(boolean isFullyCovered) throws IOException {
      Set<String> newDirectories = new LinkedHashSet<>();
      if (isFullyCovered || !plan.parents().contains(parent.key())) {
        return newDirectories;
      }
      for (String key : pendingKeys.stream().filter(Keys::isDirectory).toList()) {
        if (consumer.hasKnownFilesUnder(key)) {
          pendingKeys.remove(key);
        } else {
          newDirectories.add(key);
        }
      }
      return newDirectories;
    }

    private void visitSubdirectories(boolean isFullyCovered, Set<String> newDirectories)
        throws IOException {
      for (String key : isFullyCovered ? directories : newDirectories) {
        visitSubdirectory(key, true);
      }
      if (!isFullyCovered) {
        for (String key : plan.selectOverlappingDirectories(directories)) {
          if (!newDirectories.contains(key)) {
            visitSubdirectory(key, false);
          }
        }
      }
      for (Directory child : linkedDirectories) {
        boolean isCovered =
            isFullyCovered
                || (plan.parents().contains(parent.key())
                    && !consumer.hasKnownFilesUnder(child.key()));
        if (isCovered || plan.overlapsDirectory(child.key())) {
          DirectoryLister.this.visitDirectory(child, isCovered);
        }
      }
    }

    private void visitSubdirectory(String key, boolean isFullyCovered) throws IOException {
      String realKey = parent.toRealKey(key);
      if (realKey == null || getLinkResolver().isReadThroughLink(realKey)) {
        DirectoryLister.this.visitDirectory(new Directory(key, realKey), isFullyCovered);
      }
    }
  }
}
