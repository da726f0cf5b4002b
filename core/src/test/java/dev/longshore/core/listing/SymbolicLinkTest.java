package dev.longshore.core.listing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lists real directories and links. Each listing reloads the link registry, as a restart does. */
class SymbolicLinkTest {
  private static final FileStoreFactory LOCAL_STORES =
      new FileStoreFactory() {
        @Override
        public Location resolveLocation(String path) {
          return Location.parse(path);
        }

        @Override
        public FileStore openStore(Location location) {
          return LocalStore.INSTANCE;
        }

        @Override
        public Optional<Provisioner> findProvisioner(Location directory) {
          return Optional.empty();
        }
      };

  @TempDir Path root;
  private final Map<String, FileInfo> ledger = new HashMap<>();
  private final Map<String, String> options = new HashMap<>();
  private String loadPath = "in";

  private void writeFile(String name, String content) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), content);
  }

  private void createLink(String name, String target) throws IOException {
    Path link = root.resolve(name);
    Files.createDirectories(link.getParent());
    Files.deleteIfExists(link);
    Files.createSymbolicLink(link, link.getParent().relativize(root.resolve(target)));
  }

  private FileFilter createFilter() throws IOException {
    return FileFilter.of(
        LOCAL_STORES,
        root + "/" + loadPath,
        Options.of(options),
        ZoneOffset.UTC,
        List.of(Location.of(root.resolve("checkpoint"))));
  }

  private String toName(FileInfo file) {
    return root.relativize(Path.of("/" + file.key())).toString();
  }

  private LinkRegistry createRegistry() {
    return new LinkRegistry(
        LocalStore.INSTANCE,
        Location.of(root.resolve("checkpoint/sources/0")),
        key -> Optional.ofNullable(ledger.get(key)));
  }

  /** Registers each version that the ledger lacks, and returns the names of those files. */
  private List<String> registerNewFiles() throws IOException {
    List<String> names = new ArrayList<>();
    LinkRegistry registry = createRegistry();
    List<FileInfo> proposed = Collections.synchronizedList(new ArrayList<>());
    SourceLister.visitFiles(
        createFilter(),
        registry,
        files -> {
          proposed.addAll(files);
          return true;
        });
    for (FileInfo file : proposed) {
      FileInfo previous = ledger.put(file.key(), file);
      if (previous == null || !previous.isSameVersion(file)) {
        names.add(toName(file));
      }
    }
    return names;
  }

  @Test
  void linksInsideSourceAddNoFiles() throws IOException {
    writeFile("in/date=1/a", "a");
    createLink("in/latest", "in/date=1");
    createLink("in/chain", "in/latest");
    createLink("in/newest", "in/latest/a");
    assertThat(registerNewFiles()).containsExactly("in/date=1/a");

    writeFile("in/date=2/a", "second");
    createLink("in/latest", "in/date=2");
    assertThat(registerNewFiles()).containsExactly("in/date=2/a");
    assertThat(root.resolve("checkpoint")).doesNotExist();
  }

  @Test
  void linkToOutsideDirectoryKeepsItsPath() throws IOException {
    writeFile("out/hour=1/a", "a");
    createLink("in/date=1", "out");
    assertThat(registerNewFiles()).containsExactly("in/date=1/hour=1/a");
  }

  @Test
  void overlappingLinksToOutsideFilesYieldEachFileOnce() throws IOException {
    writeFile("out/a", "a");
    writeFile("out/sub/b", "b");
    writeFile("in/c", "c");
    createLink("in/1", "out/sub");
    createLink("in/2", "out");
    createLink("in/3", "out");
    createLink("in/4", "out/a");
    createLink("out/back", "in/c");
    assertThat(SourceLister.listAllFiles(createFilter()).stream().map(this::toName))
        .containsExactly("in/1/b", "in/2/a", "in/c");
    assertThat(registerNewFiles()).containsExactlyInAnyOrder("in/1/b", "in/2/a", "in/c");
    assertThat(registerNewFiles()).isEmpty();
  }

  @Test
  void replacingLinkByAnotherRepeatsNoFile() throws IOException {
    writeFile("out/a", "a");
    createLink("in/old", "out");
    registerNewFiles();
    Files.delete(root.resolve("in/old"));
    createLink("in/new", "out");
    writeFile("out/b", "b");
    assertThat(registerNewFiles()).containsExactly("in/new/b");
  }

  @Test
  void rotatingLinksWithEqualFileNamesRepeatsNoFile() throws IOException {
    writeFile("day1/part", "first");
    writeFile("day2/part", "the second");
    createLink("in/latest", "day1");
    registerNewFiles();
    createLink("in/latest", "day2");
    assertThat(registerNewFiles()).containsExactly("in/latest/part");
    createLink("in/previous", "day1");
    assertThat(registerNewFiles()).isEmpty();
    createLink("in/latest", "day1");
    createLink("in/previous", "day2");
    assertThat(registerNewFiles()).isEmpty();
  }

  @Test
  void ledgerWithoutRegistryRepeatsNoFileWhenLinkIsAdded() throws IOException {
    writeFile("out/a", "a");
    createLink("in/z/old", "out");
    FileInfo known =
        LocalStore.INSTANCE.statFile(Location.of(root.resolve("in/z/old/a")).key()).orElseThrow();
    ledger.put(known.key(), known);
    createLink("in/new", "out");
    assertThat(registerNewFiles()).isEmpty();
  }

  @Test
  void linkToUnselectedTargetInsideSourceIsFollowed() throws IOException {
    writeFile("in/.versions/1/a.json", "a");
    writeFile("in/b.dat", "b");
    createLink("in/current", "in/.versions/1");
    createLink("in/b.json", "in/b.dat");
    options.put("pathGlobFilter", "*.json");
    assertThat(registerNewFiles()).containsExactlyInAnyOrder("in/current/a.json", "in/b.json");
  }

  @Test
  void globSelectsFileUnderLinkOnlyIfItsOwnPathDoesNotMatch() throws IOException {
    writeFile("in/log-1/a", "a");
    writeFile("in/other/b", "b");
    createLink("in/log-latest", "in/log-1");
    createLink("in/log-other", "in/other");
    loadPath = "in/log-*";
    assertThat(registerNewFiles()).containsExactlyInAnyOrder("in/log-1/a", "in/log-other/b");
  }

  @Test
  void linksIntoMoveDestinationAndCheckpointAreNotFollowed() throws IOException {
    writeFile("out/archive/a", "a");
    writeFile("out/b", "b");
    writeFile("checkpoint/metadata", "{}");
    createLink("destination", "out/archive");
    createLink("in/done", "out/archive");
    createLink("in/moved", "out/archive/a");
    createLink("in/parent", "out");
    createLink("in/state", "checkpoint");
    options.put("cloudFiles.cleanSource.moveDestination", root + "/destination");
    for (String mode : List.of("MOVE", "OFF")) {
      options.put("cloudFiles.cleanSource", mode);
      assertThat(SourceLister.listAllFiles(createFilter()).stream().map(this::toName))
          .containsExactly("in/parent/b");
    }
  }

  @Test
  void danglingAndCyclicLinksAreSkipped() throws IOException {
    writeFile("in/sub/a", "a");
    createLink("in/dangling", "absent");
    createLink("in/loop1", "in/loop2");
    createLink("in/loop2", "in/loop1");
    createLink("in/sub/up", "in");
    assertThat(registerNewFiles()).containsExactly("in/sub/a");
  }

  @Test
  void hardLinksAreSeparateFiles() throws IOException {
    writeFile("in/a", "a");
    Files.createLink(root.resolve("in/b"), root.resolve("in/a"));
    assertThat(registerNewFiles()).containsExactlyInAnyOrder("in/a", "in/b");
  }

  @Test
  void compactedLinkLogKeepsRemovedLinks() throws IOException {
    writeFile("out/a", "a");
    createLink("in/0", "out");
    registerNewFiles();
    for (int i = 1; i <= 70; i++) {
      Files.move(root.resolve("in/" + (i - 1)), root.resolve("in/" + i));
      assertThat(registerNewFiles()).isEmpty();
    }
    assertThat(root.resolve("checkpoint/sources/0/links").toFile().list()).hasSizeLessThan(10);
  }

  @Test
  void cachedDirectoryFollowsLinksThatChangeElsewhere() throws IOException {
    writeFile("v1/a", "a");
    writeFile("v2/b", "b");
    writeFile("late/c", "c");
    createLink("current", "v1");
    createLink("in/1", "current");
    createLink("in/2", "current");
    createLink("in/dangling", "absent");
    String base = Location.of(root.resolve("in")).toDirectory().key();
    assumeTrue(LocalStore.INSTANCE.hasReliableChangeTimes(base));
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> LocalStore.INSTANCE.getDirectoryVersion(base).isPresent());
    CachingConsumer consumer = new CachingConsumer();
    consumer.runListing();
    assertThat(consumer.runListing()).as("list requests without a change").isZero();

    createLink("current", "v2");
    createLink("absent", "late");
    consumer.runListing();

    assertThat(ledger.keySet().stream().map(Keys::getName))
        .containsExactlyInAnyOrder("a", "b", "c");
  }

  /** Registers every proposed file and keeps the directory cache, as a running stream does. */
  private final class CachingConsumer implements ListingConsumer {
    private final Map<String, DirectoryCacheEntry> cache = new HashMap<>();
    private final LinkRegistry registry = createRegistry();

    long runListing() throws IOException {
      return ParallelListing.startListing(
              createFilter(), ListingPlan.ofAllKeys(List.of()), this, Runnable::run)
          .getCompletion()
          .join()
          .getRequestCount();
    }

    @Override
    public Result acceptFiles(List<FileInfo> files) {
      files.forEach(file -> ledger.put(file.key(), file));
      return new Result(files.size(), List.of());
    }

    @Override
    public boolean isCacheEnabled() {
      return true;
    }

    @Override
    public Optional<DirectoryCacheEntry> findCacheEntry(String directory) {
      return Optional.ofNullable(cache.get(directory));
    }

    @Override
    public void putCacheEntry(String directory, DirectoryCacheEntry entry) {
      cache.put(directory, entry);
    }

    @Override
    public LinkRegistry getLinkRegistry() {
      return registry;
    }
  }
}
