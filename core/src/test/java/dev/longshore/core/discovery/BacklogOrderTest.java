package dev.longshore.core.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.testing.StreamFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BacklogOrderTest {
  @TempDir Path indexRoot;

  /** In a directory store, the file written last has not settled when the listing finds it. */
  @ParameterizedTest
  @CsvSource({
    "path, true, a/1 a/2 b c", "oldestFirst, true, c a/2 b a/1", "newestFirst, true, a/1 b a/2 c",
    "path, false, a/1 a/2 b c", "oldestFirst, false, c a/2 b a/1", "newestFirst, false, a/1 b a/2 c"
  })
  void batchesFollowTheOrder(String order, boolean isObjectStore, String expected)
      throws IOException {
    StreamFixture fixture =
        isObjectStore ? StreamFixture.ofObjects(indexRoot) : StreamFixture.ofDirectories(indexRoot);
    fixture.setOption("backlogOrder", order).setOption("maxFilesPerTrigger", 1);
    for (String name : List.of("c", "a/2", "b", "a/1")) {
      fixture.clock.sleep(60_000);
      fixture.addFiles(name);
    }
    assertThat(fixture.runAvailableNow()).containsExactly(expected.split(" "));
    assertThat(fixture.table).hasSize(4);
  }

  @Test
  void orderHoldsBeyondTheSizeOfOneLedgerRecord() throws IOException {
    StreamFixture fixture =
        StreamFixture.ofObjects(indexRoot).setOption("backlogOrder", "newestFirst");
    List<String> names = IntStream.range(100_000, 152_000).mapToObj(String::valueOf).toList();
    for (String name : names) {
      fixture.clock.sleep(1);
      fixture.source.putFile("in/" + name, name);
    }
    assertThat(fixture.runAvailableNow()).isEqualTo(names.reversed());
  }

  @Test
  void restartKeepsTheOrderAndAppendsLaterFiles() throws IOException {
    StreamFixture fixture = StreamFixture.ofObjects(indexRoot);
    fixture
        .setOption("backlogOrder", "path")
        .setOption("maxFilesPerTrigger", 1)
        .addFiles("y", "z", "x");
    try (var execution = fixture.startStream()) {
      execution.runTrigger();
    }
    fixture.addFiles("b", "a");
    fixture.runAvailableNow();
    assertThat(fixture.getRows()).containsExactly("x", "y", "z", "a", "b");
  }

  @Test
  void notificationsAreRejected() {
    StreamFixture fixture = StreamFixture.ofObjects(indexRoot);
    fixture.setOption("backlogOrder", "path").setOption("useNotifications", true);
    assertThatThrownBy(fixture::runAvailableNow)
        .hasMessageContainingAll("CF_INVALID_OPTION_VALUE", "backlogOrder", "useNotifications");
  }
}
