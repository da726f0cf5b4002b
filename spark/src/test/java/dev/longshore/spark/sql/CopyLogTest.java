package dev.longshore.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopyLogTest {
  private @TempDir Path directory;
  private CopyLog log;

  @BeforeEach
  void createLog() {
    log = new CopyLog(LocalStore.INSTANCE, Location.of(directory).toDirectory());
  }

  private String createAttempt(long load, String path) throws IOException {
    return log.createAttempt(load, Map.of(path, new FileInfo(path, 1, 2, "")));
  }

  private List<String> listPaths(long lastLoad) throws IOException {
    List<String> paths = new ArrayList<>();
    log.visitFiles(lastLoad, file -> paths.add(file.key()));
    return paths;
  }

  @Test
  void mergedFilesHoldEachLoadOnce() throws IOException {
    List<String> expected = new ArrayList<>();
    for (int load = 1; load <= 258; load++) {
      expected.add("line\n\"" + load);
      createAttempt(load, expected.getLast());
      log.recordLoad(load, Optional::empty);
    }

    assertThat(listPaths(255)).containsExactlyInAnyOrderElementsOf(expected.subList(0, 255));
    Files.delete(directory.resolve("loads/255.json.gz"));
    assertThat(listPaths(258)).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void onlyTheCommittedAttemptIsRecorded() throws IOException {
    createAttempt(1, "failed");
    String committed = createAttempt(1, "committed");
    assertThatThrownBy(() -> log.recordLoad(1, Optional::empty))
        .hasMessageContaining("CF_COPY_INTO_STATE_DAMAGED");

    log.recordLoad(1, () -> Optional.of(committed));
    createAttempt(1, "late");
    log.recordLoad(1, Optional::empty);

    assertThat(listPaths(1)).containsExactly("committed");
  }

  @Test
  void truncatedFileFails() throws IOException {
    createAttempt(1, "a");
    log.recordLoad(1, Optional::empty);
    Path file = directory.resolve("loads/1.json.gz");
    byte[] content = Files.readAllBytes(file);

    for (int length = 0; length < content.length; length++) {
      Files.write(file, Arrays.copyOf(content, length));
      assertThatThrownBy(() -> listPaths(1)).hasMessageContaining("CF_COPY_INTO_STATE_DAMAGED");
    }
  }
}
