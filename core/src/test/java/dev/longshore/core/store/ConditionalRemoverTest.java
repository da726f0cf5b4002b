package dev.longshore.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.Futures;
import dev.longshore.core.store.ConditionalRemover.RenameResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a writer or a crash between the steps of a removal on the local file system. */
@EnabledOnOs(OS.LINUX)
class ConditionalRemoverTest {
  enum Mode {
    DELETE,
    MOVE,
    MOVE_ACROSS_MOUNTS
  }

  enum Step {
    BEFORE_RENAME,
    AFTER_STAGING,
    AFTER_COPY
  }

  @TempDir Path root;
  private final Map<Step, Futures.IoConsumer<Path>> actions = new HashMap<>();
  private Path source;
  private FileInfo version;

  @BeforeEach
  void writeSourceFile() throws IOException {
    source = Files.writeString(Files.createDirectory(root.resolve("in")).resolve("a"), "read");
    version = LocalStore.INSTANCE.statFile(Location.of(source).key()).orElseThrow();
  }

  private RemovalRequest createRequest(Mode mode) {
    return new RemovalRequest(
        version, mode == Mode.DELETE ? "" : Location.of(root.resolve("out/a")).key());
  }

  private ConditionalRemover createRemover(Mode mode) {
    return new ConditionalRemover(
        LocalStore.INSTANCE,
        new LocalFileOperations() {
          @Override
          public RenameResult renameFile(String key, String destinationKey) throws IOException {
            if (mode == Mode.MOVE_ACROSS_MOUNTS && destinationKey.endsWith("out/a")) {
              Files.createDirectories(root.resolve("out"));
              return RenameResult.DIFFERENT_MOUNT;
            }
            runAction(Step.BEFORE_RENAME, key);
            return super.renameFile(key, destinationKey);
          }

          @Override
          public Set<String> findOpenFiles(List<FileInfo> files) throws IOException {
            runAction(Step.AFTER_STAGING, files.getFirst().key());
            return super.findOpenFiles(files);
          }

          @Override
          public boolean copyFile(String key, String destinationKey) throws IOException {
            boolean isCopied = super.copyFile(key, destinationKey);
            runAction(Step.AFTER_COPY, key);
            return isCopied;
          }
        });
  }

  private void runAction(Step step, String key) throws IOException {
    Futures.IoConsumer<Path> action = actions.remove(step);
    if (action != null) {
      action.accept(LocalStore.toPath(key));
    }
  }

  private RemovalResult removeFile(Mode mode) {
    return createRemover(mode).removeFiles(List.of(createRequest(mode))).getFirst();
  }

  private void crashAt(Step step, Mode mode) {
    actions.put(
        step,
        _ -> {
          throw new IllegalStateException("Crash");
        });
    assertThatThrownBy(() -> removeFile(mode)).hasMessage("Crash");
  }

  /** Returns the content of every file, hidden ones included, by relative path. */
  private Map<String, String> readAllFiles() throws IOException {
    Map<String, String> contents = new HashMap<>();
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        contents.put(root.relativize(file).toString(), Files.readString(file));
      }
    }
    return contents;
  }

  private static Map<String, String> getExpectedFiles(Mode mode) {
    return mode == Mode.DELETE ? Map.of() : Map.of("out/a", "read");
  }

  @ParameterizedTest
  @EnumSource
  void removalKeepsFileThatIsReplacedAfterTheCheck(Mode mode) throws IOException {
    actions.put(
        Step.BEFORE_RENAME,
        _ -> LocalStore.INSTANCE.replaceFile(version.key(), "unread".getBytes(UTF_8)));
    assertThat(removeFile(mode)).isEqualTo(RemovalResult.CHANGED);
    assertThat(readAllFiles()).isEqualTo(Map.of("in/a", "unread"));
  }

  @ParameterizedTest
  @CsvSource({
    "DELETE, AFTER_STAGING",
    "MOVE_ACROSS_MOUNTS, AFTER_STAGING",
    "MOVE_ACROSS_MOUNTS, AFTER_COPY"
  })
  void removalRestoresFileThatGrowsWhileStaged(Mode mode, Step step) throws IOException {
    actions.put(step, staged -> Files.writeString(staged, "+unread", APPEND));
    assertThat(removeFile(mode)).isEqualTo(RemovalResult.CHANGED);
    assertThat(readAllFiles()).isEqualTo(Map.of("in/a", "read+unread"));
  }

  @ParameterizedTest
  @EnumSource(names = {"DELETE", "MOVE_ACROSS_MOUNTS"})
  void removalKeepsFileThatIsOpenForWriting(Mode mode) throws IOException {
    try (OutputStream writer = Files.newOutputStream(source, APPEND)) {
      // After the first attempt, the writer's descriptor no longer shows the file's name.
      for (int attempt = 0; attempt < 3; attempt++) {
        version = LocalStore.INSTANCE.statFile(version.key()).orElseThrow();
        assertThat(removeFile(mode).outcome()).isEqualTo(RemovalResult.Outcome.IN_USE);
      }
      writer.write("+unread".getBytes(UTF_8));
    }
    assertThat(readAllFiles()).isEqualTo(Map.of("in/a", "read+unread"));
  }

  @ParameterizedTest
  @EnumSource
  void removalIgnoresOpenReader(Mode mode) throws IOException {
    try (InputStream reader = Files.newInputStream(source)) {
      assertThat(removeFile(mode)).isEqualTo(RemovalResult.DONE);
      assertThat(reader).hasContent("read");
    }
    assertThat(readAllFiles()).isEqualTo(getExpectedFiles(mode));
  }

  @ParameterizedTest
  @CsvSource({
    "DELETE, AFTER_STAGING",
    "MOVE_ACROSS_MOUNTS, AFTER_STAGING",
    "MOVE_ACROSS_MOUNTS, AFTER_COPY"
  })
  void resumeCompletesRemovalAndKeepsNewFileAtSameKey(Mode mode, Step step) throws IOException {
    crashAt(step, mode);
    Files.writeString(source, "new file");

    assertThat(createRemover(mode).resumeRemoval(createRequest(mode))).hasValue(RemovalResult.DONE);

    Map<String, String> expected = new HashMap<>(getExpectedFiles(mode));
    expected.put("in/a", "new file");
    assertThat(readAllFiles()).isEqualTo(expected);
    assertThat(createRemover(mode).resumeRemoval(createRequest(mode))).isEmpty();
  }

  @Test
  void resumeKeepsBothUnreadFilesIfKeyIsOccupied() throws IOException {
    actions.put(Step.BEFORE_RENAME, file -> Files.writeString(file, "+unread", APPEND));
    crashAt(Step.AFTER_STAGING, Mode.DELETE);
    Files.writeString(source, "new file");

    RemovalResult result =
        LocalStore.INSTANCE.resumeRemoval(createRequest(Mode.DELETE)).orElseThrow();

    assertThat(result.reason()).endsWith(".partial");
    assertThat(Path.of(result.reason().replaceFirst(".* file:", ""))).hasContent("read+unread");
    assertThat(readAllFiles()).hasSize(2).containsEntry("in/a", "new file");
  }

  @Test
  void moveOntoLinkToItselfDestroysNothing() throws IOException {
    Files.createSymbolicLink(root.resolve("out"), root.resolve("in"));
    removeFile(Mode.MOVE);
    assertThat(readAllFiles()).isEqualTo(Map.of("in/a", "read"));
  }
}
