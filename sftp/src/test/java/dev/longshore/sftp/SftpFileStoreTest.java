package dev.longshore.sftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.FileStoreContract;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.RemovalResult;
import dev.longshore.core.store.UnreadableFileException;
import dev.longshore.core.testing.FakeClock;
import dev.longshore.sftp.testing.SftpServer;
import dev.longshore.sftp.testing.TcpProxy;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

/** The store against OpenSSH's sftp-server, through a proxy that can drop the connection. */
class SftpFileStoreTest extends FileStoreContract {
  /** Creates temporary directories on tmpfs, a different mount from the default one. */
  static final class SharedMemory implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension)
        throws IOException {
      return Files.createTempDirectory(Path.of("/dev/shm"), "longshore-test");
    }
  }

  private static SftpServer server;
  private static TcpProxy proxy;
  private static Path dataDirectory;
  private static SftpFileStore store;

  @BeforeAll
  static void startServer(@TempDir Path keyDirectory, @TempDir Path directory) throws IOException {
    SshClients.registerSecurityProvider();
    dataDirectory = directory.toRealPath();
    server = new SftpServer(keyDirectory);
    proxy = new TcpProxy(server.getPort());
    // On this clock every file is old, so none is assumed to be open.
    store = createStore(SftpServer.USER, new FakeClock());
  }

  private static SftpFileStore createStore(String user, Clock clock) throws IOException {
    Location root = Location.parse("sftp://%s@127.0.0.1:%d/".formatted(user, proxy.getPort()));
    return new SftpFileStore(
        root,
        SftpSettings.of(root, new Configuration(false), Options.of(server.getOptions())),
        clock);
  }

  @AfterAll
  static void stopServer() throws IOException {
    proxy.close();
    server.close();
  }

  @Override
  protected FileStore getStore() {
    return store;
  }

  @Override
  protected String getTestRootKey() {
    return Location.of(dataDirectory).toDirectory().key();
  }

  @Override
  protected void createDirectory(String key) throws IOException {
    Files.createDirectories(Path.of("/" + key));
  }

  private Path toPath(String name) {
    return Path.of("/" + toKey(name));
  }

  private FileInfo writeRandomFile(String name, int size) throws IOException {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);
    store.replaceFile(toKey(name), content);
    return store.statFile(toKey(name)).orElseThrow();
  }

  @Test
  void concurrentReadsOfManyStoresShareOneConnection() throws IOException {
    FileInfo file = writeRandomFile("a", 300_000);
    byte[] expected = Files.readAllBytes(toPath("a"));
    int connectionCount = proxy.getConnectionCount();
    List<FileStore> stores = List.of(store, createStore(SftpServer.USER, Clock.SYSTEM));

    Futures.forEach(
        Futures.createThreadPool("read", 16),
        IntStream.range(0, 64).boxed().toList(),
        index -> {
          try (InputStream content = stores.get(index % 2).openFile(file, 0)) {
            assertThat(content.readAllBytes()).isEqualTo(expected);
          }
        });

    assertThat(proxy.getConnectionCount()).isEqualTo(connectionCount);
  }

  @Test
  void readResumesAfterDroppedConnection() throws IOException {
    FileInfo file = writeRandomFile("a", 3_000_000);
    int connectionCount = proxy.getConnectionCount();
    proxy.dropAfter(1_000_000);

    try (InputStream content = store.openFile(file, 0)) {
      assertThat(content.readAllBytes()).isEqualTo(Files.readAllBytes(toPath("a")));
    }

    assertThat(proxy.getConnectionCount()).isEqualTo(connectionCount + 1);
  }

  @Test
  void resumedReadRejectsAnotherVersion() throws IOException {
    FileInfo file = writeRandomFile("a", 8_000_000);
    proxy.dropAfter(5_000_000);
    InputStream content = store.openFile(file, 0);
    writeFile("a", "replaced");

    assertThatExceptionOfType(FileChangedException.class).isThrownBy(content::readAllBytes);
  }

  @Test
  void listingSurvivesDroppedConnectionWithoutDuplicates() throws IOException {
    createDirectory(toKey(""));
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      Files.writeString(toPath("file-" + i), "1");
      expected.add(toKey("file-" + i));
    }
    store.statFile(toKey("file-0"));
    proxy.dropAfter(50_000);

    assertThat(store.listChildren(toKey("")).files().stream().map(FileInfo::key))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void removalsCompleteWhicheverResponseIsLost() throws IOException {
    for (int byteCount = 0; byteCount < 500; byteCount += 60) {
      FileInfo deleted = writeFile("in/deleted", "1");
      FileInfo moved = writeFile("in/moved", "2");

      proxy.dropAfter(byteCount);
      assertThat(store.deleteIfUnchanged(List.of(deleted))).containsExactly(RemovalResult.DONE);
      proxy.dropAfter(byteCount);
      assertThat(store.moveIfUnchanged(moved, toKey("out/" + byteCount)))
          .isEqualTo(RemovalResult.DONE);
      proxy.dropAfter(Long.MAX_VALUE);

      assertThat(toPath("in")).isEmptyDirectory();
      assertThat(toPath("out/" + byteCount)).hasContent("2");
    }
  }

  @Test
  void moveToAnotherFileSystemCopiesAndDeletes(@TempDir(factory = SharedMemory.class) Path archive)
      throws IOException {
    FileInfo file = writeFile("in/a", "1");

    assertThat(store.moveIfUnchanged(file, Location.of(archive.resolve("x/a")).key()))
        .isEqualTo(RemovalResult.DONE);

    assertThat(archive.resolve("x/a")).hasContent("1");
    assertThat(toPath("in")).isEmptyDirectory();
  }

  @Test
  void deleteKeepsFileThatMayStillBeUploading() throws IOException {
    FileInfo file = writeFile("a", "1");

    List<RemovalResult> results =
        createStore(SftpServer.USER, Clock.SYSTEM).deleteIfUnchanged(List.of(file));

    assertThat(results.getFirst().outcome()).isEqualTo(RemovalResult.Outcome.IN_USE);
    try (Stream<Path> files = Files.list(toPath(""))) {
      assertThat(files).containsExactly(toPath("a"));
    }
  }

  @Test
  void linksResolveUnlessDanglingOrCyclic() throws IOException {
    writeFile("real/a", "1");
    Files.createSymbolicLink(toPath("file"), Path.of("real/a"));
    Files.createSymbolicLink(toPath("directory"), toPath("real"));
    Files.createSymbolicLink(toPath("dangling"), Path.of("none"));
    Files.createSymbolicLink(toPath("cycle"), Path.of("cycle"));
    Files.createSymbolicLink(toPath("real/ancestor"), Path.of(".."));

    assertThat(store.resolveLink(toKey("file"))).contains(toKey("real/a"));
    assertThat(store.resolveLink(toKey("directory"))).contains(toKey("real/"));
    for (String name : List.of("dangling", "cycle", "real/ancestor")) {
      assertThat(store.resolveLink(toKey(name))).as(name).isEmpty();
    }
    assertThat(store.resolveRealKey(toKey("directory/x/y/"))).isEqualTo(toKey("real/x/y/"));
  }

  @Test
  void deniedAccessIsAnErrorThatNamesTheLocation() throws IOException {
    FileInfo file = writeFile("a", "1");
    FileStore denied = createStore(SftpServer.DENIED_USER, Clock.SYSTEM);

    assertThatExceptionOfType(UnreadableFileException.class)
        .isThrownBy(() -> denied.openFile(file, 0))
        .withMessageContaining(file.key());
    assertThatIOException()
        .isThrownBy(() -> denied.listChildren(toKey("")))
        .withMessageContainingAll(toKey(""), "Permission denied");
  }

  @Test
  void nameThatIsNotUtf8FailsTheListing() throws IOException {
    createDirectory(toKey(""));
    Files.writeString(Path.of(URI.create(toPath("").toUri() + "caf%E9.csv")), "1");

    assertThatIOException()
        .isThrownBy(() -> store.listChildren(toKey("")))
        .withMessageContaining("is not UTF-8");
  }
}
