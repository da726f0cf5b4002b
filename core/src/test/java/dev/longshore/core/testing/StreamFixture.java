package dev.longshore.core.testing;

import dev.longshore.core.change.ChangePolicy;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LedgerReader;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.AdminRequest;
import dev.longshore.core.stream.StreamConfig;
import dev.longshore.core.stream.StreamStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** A source, a checkpoint, a queue and a table, all in memory, on one fake clock and one thread. */
public final class StreamFixture implements FileStoreFactory {
  public static final Location SOURCE_DIRECTORY = Location.parse("mem://state/ckpt/sources/0");

  public final FakeClock clock;
  public final InMemoryFileStore source;
  public final InMemoryObjectStore checkpointStore;
  public final InMemoryObjectStore feedStore;
  public final InMemoryEventQueue queue;

  public final Map<String, String> options = new HashMap<>();

  /** The content of the files of each batch. Like Delta, it ignores a batch id that it has seen. */
  public final NavigableMap<Long, List<String>> table = new TreeMap<>();

  public Path indexRoot;
  public ChangePolicy changePolicy = ChangePolicy.STOP;
  public boolean recordsChecksums = true;
  public String loadPath = "mem://data/in";
  public Location sourceDirectory = SOURCE_DIRECTORY;
  public StreamConfig.ExecutorFactory executorFactory = (name, size) -> Runnable::run;

  private StreamFixture(Path indexRoot, FakeClock clock, InMemoryFileStore source) {
    this.indexRoot = indexRoot;
    this.clock = clock;
    this.source = source;
    checkpointStore = new InMemoryObjectStore("state", clock);
    feedStore = new InMemoryObjectStore("feed", clock);
    queue = new InMemoryEventQueue(clock);
  }

  public static StreamFixture ofObjects(Path indexRoot) {
    FakeClock clock = new FakeClock();
    return new StreamFixture(indexRoot, clock, new InMemoryObjectStore("data", clock));
  }

  public static StreamFixture ofDirectories(Path indexRoot) {
    FakeClock clock = new FakeClock();
    return new StreamFixture(indexRoot, clock, new InMemoryDirectoryStore("data", clock));
  }

  /** Sets an option whose key starts with {@code cloudFiles.}. */
  public StreamFixture setOption(String name, Object value) {
    options.put("cloudFiles." + name, value.toString());
    return this;
  }

  /** Writes files whose content is their name, and publishes their events. */
  public void addFiles(String... names) {
    for (String name : names) {
      writeFile(name, name);
    }
  }

  public FileInfo writeFile(String name, String content) {
    FileInfo file = source.putFile("in/" + name, content);
    queue.publishCreatedEvent(source.getRoot().withKey(file.key()), file, 0);
    return file;
  }

  public List<String> getRows() {
    return table.values().stream().flatMap(List::stream).toList();
  }

  public FakeStreamExecution startStream() throws IOException {
    return new FakeStreamExecution(this);
  }

  /** Runs until the available files are read, and returns the rows that were added. */
  public List<String> runAvailableNow() throws IOException {
    int before = getRows().size();
    try (FakeStreamExecution execution = startStream()) {
      execution.stream.enableAvailableNow();
      execution.runUntilIdle();
    }
    return getRows().subList(before, getRows().size());
  }

  public StreamStatus readStatus() throws IOException {
    return StreamStatus.read(checkpointStore, sourceDirectory).orElseThrow();
  }

  public boolean hasLedger() {
    return checkpointStore.files.keySet().stream().anyMatch(key -> key.contains("/snapshot-"));
  }

  public LedgerReader readLedger() throws IOException {
    return LedgerReader.read(checkpointStore, sourceDirectory).orElseThrow();
  }

  public List<FileEntry> readEntries() throws IOException {
    List<FileEntry> entries = new ArrayList<>();
    readLedger().forEach(entries::add);
    return entries;
  }

  public void submitRequest(AdminRequest.Action action, String glob, boolean force)
      throws IOException {
    new AdminRequest(
            action, glob, force, readLedger().getState().lastSequenceNumber(), clock.getMillis())
        .submitRequest(checkpointStore, sourceDirectory, readLedger());
  }

  @Override
  public Location resolveLocation(String path) {
    return Location.parse(path);
  }

  @Override
  public FileStore openStore(Location location) {
    return switch (location.authority()) {
      case "state" -> checkpointStore;
      case "feed" -> feedStore;
      default -> source.getStore();
    };
  }

  @Override
  public Optional<Provisioner> findProvisioner(Location directory) {
    return source instanceof InMemoryObjectStore ? Optional.of(queue) : Optional.empty();
  }
}
