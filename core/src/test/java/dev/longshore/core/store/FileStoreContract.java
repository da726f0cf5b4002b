package dev.longshore.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.longshore.core.Futures;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The contract of {@link FileStore}. Each test uses its own directory. */
public abstract class FileStoreContract {
  private String directory;

  protected abstract FileStore getStore();

  /** Returns the key of the directory under which tests may write. */
  protected String getTestRootKey() {
    return "";
  }

  /** Writes or overwrites a file as a producer would. */
  protected void putFile(String key, String content) throws IOException {
    getStore().replaceFile(key, content.getBytes(UTF_8));
  }

  /** Creates an empty directory or a directory marker. */
  protected abstract void createDirectory(String key) throws IOException;

  /** Returns whether a delete reports that the file did not exist. */
  protected boolean reportsAbsentOnDelete() {
    return true;
  }

  /** Returns whether an overwritten version remains readable, as in a versioned bucket. */
  protected boolean keepsOldVersions() {
    return false;
  }

  /** Returns whether the store has an atomic create, as opposed to a check followed by a write. */
  protected boolean createsAtomically() {
    return true;
  }

  /** Returns names with special characters, which every operation must preserve. */
  protected List<String> getSpecialNames() {
    return List.of(
        "a b", "a+b", "100%", "a%20b", "10:47", "d=1", "[x]{y}*?", "a&b<c>#'\"", "한글", "😀");
  }

  /** Leaves the file at both keys, as a crash between copy and delete does. */
  protected void interruptMove(String key, String destination) throws IOException {
    putFile(destination, readText(key));
  }

  @BeforeEach
  void chooseDirectory() {
    directory = getTestRootKey() + UUID.randomUUID() + "/";
  }

  protected final String toKey(String name) {
    return directory + name;
  }

  protected final FileInfo writeFile(String name, String content) throws IOException {
    putFile(toKey(name), content);
    return getStore().statFile(toKey(name)).orElseThrow();
  }

  protected final String readText(String key) throws IOException {
    return new String(getStore().readFile(key).orElseThrow(), UTF_8);
  }

  protected final String readText(FileInfo file, long offset) throws IOException {
    try (InputStream content = getStore().openFile(file, offset)) {
      return new String(content.readAllBytes(), UTF_8);
    }
  }

  @Test
  void listingAndStatReturnSameVersion() throws IOException {
    FileInfo file = writeFile("a.json", "hello");
    FileInfo listed = getStore().listChildren(toKey("")).files().get(0);
    assertThat(listed).isEqualTo(file);
    assertThat(file.key()).isEqualTo(toKey("a.json"));
    assertThat(file.size()).isEqualTo(5);
    assertThat(file.versionTag()).doesNotContain("\"");
    assertThat(Instant.ofEpochMilli(file.modificationTime()))
        .isBetween(Instant.now().minusSeconds(600), Instant.now().plusSeconds(600));
  }

  @Test
  void absentFilesAndDirectoriesAreEmpty() throws IOException {
    assertThat(getStore().statFile(toKey("none"))).isEmpty();
    assertThat(getStore().readFile(toKey("none"))).isEmpty();
    assertThat(getStore().listChildren(toKey("none/")))
        .isEqualTo(new DirectoryListing(List.of(), List.of()));
  }

  @Test
  void statOfDirectoryIsEmpty() throws IOException {
    writeFile("d/a", "1");
    createDirectory(toKey("empty/"));
    assertThat(getStore().statFile(toKey("d"))).isEmpty();
    assertThat(getStore().statFile(toKey("empty"))).isEmpty();
    assertThat(getStore().statFile(toKey("empty/"))).isEmpty();
    assertThat(getStore().listChildren(toKey("empty/")))
        .isEqualTo(new DirectoryListing(List.of(), List.of()));
  }

  @Test
  void listingOfFileIsEmpty() throws IOException {
    writeFile("a", "1");
    assertThat(getStore().listChildren(toKey("a/")))
        .isEqualTo(new DirectoryListing(List.of(), List.of()));
  }

  @Test
  void listChildrenIsNotRecursive() throws IOException {
    FileInfo top = writeFile("d/a", "1");
    writeFile("d/sub/b", "2");
    writeFile("d/sub/deeper/c", "3");
    writeFile("d-sibling/e", "4");
    DirectoryListing children = getStore().listChildren(toKey("d/"));
    assertThat(children.files()).containsExactly(top);
    assertThat(children.directories()).containsExactly(toKey("d/sub/"));
  }

  @Test
  void specialNamesAreListedReadMovedAndDeleted() throws IOException {
    for (String name : getSpecialNames()) {
      FileInfo file = writeFile(name + "/" + name, name);
      assertThat(getStore().listChildren(toKey("")).directories()).contains(toKey(name + "/"));
      assertThat(getStore().listChildren(toKey(name + "/")).files()).containsExactly(file);
      assertThat(readText(file, 0)).isEqualTo(name);
      assertThat(getStore().moveIfUnchanged(file, toKey("moved/" + name)))
          .isEqualTo(RemovalResult.DONE);
    }
    List<FileInfo> moved = getStore().listChildren(toKey("moved/")).files();
    assertThat(moved.stream().map(file -> Keys.getName(file.key())))
        .containsExactlyInAnyOrderElementsOf(getSpecialNames());
    assertThat(getStore().deleteIfUnchanged(moved)).containsOnly(RemovalResult.DONE);
    assertThat(getStore().listChildren(toKey("moved/")).files()).isEmpty();
  }

  @Test
  void readStartsAtAnyOffset() throws IOException {
    FileInfo file = writeFile("a", "0123456789");
    assertThat(readText(file, 0)).isEqualTo("0123456789");
    assertThat(readText(file, 7)).isEqualTo("789");
    assertThat(readText(file, 10)).isEmpty();
    assertThat(readText(writeFile("empty", ""), 0)).isEmpty();
  }

  @Test
  void readCanBeClosedEarlyAndTwice() throws IOException {
    FileInfo file = writeFile("a", "x".repeat(300_000));
    InputStream content = getStore().openFile(file, 0);
    assertThat(content.read()).isEqualTo('x');
    content.close();
    content.close();
    assertThat(readText(file, 0)).hasSize(300_000);
  }

  @Test
  void readNeverReturnsAnotherVersion() throws IOException {
    FileInfo planned = writeFile("a", "first");
    putFile(planned.key(), "the second");
    if (keepsOldVersions()) {
      assertThat(readText(planned, 1)).isEqualTo("irst");
    } else {
      assertThatExceptionOfType(FileChangedException.class).isThrownBy(() -> readText(planned, 0));
    }
  }

  @Test
  void readOfDeletedFileThrowsWithKey() throws IOException {
    FileInfo planned = writeFile("a", "first");
    getStore().deleteFile(planned.key());
    assertThatExceptionOfType(FileNotFoundException.class)
        .isThrownBy(() -> readText(planned, 0))
        .withMessageContaining(planned.key());
  }

  @Test
  void createNeverOverwritesButReplaceDoes() throws IOException {
    assertThat(getStore().createFile(toKey("d/a"), "first".getBytes(UTF_8))).isTrue();
    assertThat(getStore().createFile(toKey("d/a"), "second".getBytes(UTF_8))).isFalse();
    assertThat(readText(toKey("d/a"))).isEqualTo("first");
    getStore().replaceFile(toKey("d/a"), "third".getBytes(UTF_8));
    assertThat(readText(toKey("d/a"))).isEqualTo("third");
    assertThat(getStore().listChildren(toKey("d/")).files()).hasSize(1);
  }

  @Test
  void exactlyOneConcurrentCreateSucceeds() throws IOException {
    List<String> winners = new CopyOnWriteArrayList<>();
    Futures.forEach(
        Futures.createThreadPool("race", createsAtomically() ? 6 : 1),
        List.of("1", "2", "3", "4", "5", "6"),
        writer -> {
          if (getStore().createFile(toKey("lock"), writer.getBytes(UTF_8))) {
            winners.add(writer);
          }
        });
    assertThat(winners).containsExactly(readText(toKey("lock")));
  }

  @Test
  void deleteIsIdempotent() throws IOException {
    writeFile("a", "1");
    getStore().deleteFile(toKey("a"));
    getStore().deleteFile(toKey("a"));
    assertThat(getStore().statFile(toKey("a"))).isEmpty();
  }

  @Test
  void conditionalDeleteKeepsChangedFile() throws IOException {
    List<FileInfo> files =
        List.of(writeFile("same", "1"), writeFile("changed", "2"), writeFile("gone", "3"));
    putFile(toKey("changed"), "overwritten");
    getStore().deleteFile(toKey("gone"));
    assertThat(getStore().deleteIfUnchanged(files))
        .containsExactly(
            RemovalResult.DONE,
            RemovalResult.CHANGED,
            reportsAbsentOnDelete() ? RemovalResult.ABSENT : RemovalResult.DONE);
    assertThat(getStore().statFile(toKey("same"))).isEmpty();
    assertThat(readText(toKey("changed"))).isEqualTo("overwritten");
    assertThat(getStore().deleteIfUnchanged(List.of())).isEmpty();
  }

  @Test
  void moveCreatesParentDirectories() throws IOException {
    FileInfo file = writeFile("in/a", "1");
    assertThat(getStore().moveIfUnchanged(file, toKey("out/x/y/a"))).isEqualTo(RemovalResult.DONE);
    assertThat(getStore().statFile(file.key())).isEmpty();
    assertThat(readText(toKey("out/x/y/a"))).isEqualTo("1");
    assertThat(getStore().moveIfUnchanged(file, toKey("out/b"))).isEqualTo(RemovalResult.ABSENT);
  }

  @Test
  void moveKeepsChangedFile() throws IOException {
    FileInfo file = writeFile("in/a", "1");
    putFile(file.key(), "overwritten");
    assertThat(getStore().moveIfUnchanged(file, toKey("out/a"))).isEqualTo(RemovalResult.CHANGED);
    assertThat(readText(file.key())).isEqualTo("overwritten");
    assertThat(getStore().statFile(toKey("out/a"))).isEmpty();
  }

  @Test
  void moveNeverOverwritesEvenAFileOfTheSameSize() throws IOException {
    FileInfo file = writeFile("in/a", "new");
    writeFile("out/a", "old");
    assertThat(getStore().moveIfUnchanged(file, toKey("out/a")))
        .isEqualTo(RemovalResult.DESTINATION_EXISTS);
    assertThat(readText(file.key())).isEqualTo("new");
    assertThat(readText(toKey("out/a"))).isEqualTo("old");
  }

  @Test
  void moveCompletesInterruptedMove() throws IOException {
    FileInfo file = writeFile("in/a", "1");
    interruptMove(file.key(), toKey("out/a"));
    assertThat(getStore().moveIfUnchanged(file, toKey("out/a"))).isEqualTo(RemovalResult.DONE);
    assertThat(getStore().statFile(file.key())).isEmpty();
    assertThat(readText(toKey("out/a"))).isEqualTo("1");
  }
}
