package dev.longshore.cli;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.ChildProcess;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.ledger.LedgerReader;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bin/longshore feed}, with streams that follow it. */
class FeedIT {
  private @TempDir Path directory;

  private void writeFile(String name) throws IOException {
    Path file = directory.resolve("landing").resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "{\"id\":1}\n");
  }

  /** Returns the number of rows that the run added. */
  private int ingestDirectory(String name) {
    return runLongshore(
            "ingest",
            directory.resolve("landing/" + name),
            directory.resolve(name),
            "--option=cloudFiles.useManagedFileEvents=true",
            "--conf=spark.longshore.fileEventsLocation=" + directory.resolve("feed"),
            "--json")
        .assertSuccess()
        .parseJson()
        .path("rows")
        .asInt();
  }

  private List<DiscoveryMode> readDiscoveryModes(String table) throws IOException {
    List<DiscoveryMode> modes = new ArrayList<>();
    Location source = Location.of(directory.resolve(table + "/_checkpoint/sources/0"));
    LedgerReader.read(LocalStore.INSTANCE, source)
        .orElseThrow()
        .forEach(entry -> modes.add(entry.discoveryMode()));
    return modes;
  }

  private JsonNode readFeedStatus() {
    return runLongshore("status", directory.resolve("feed"), "--json").parseJson();
  }

  private ChildProcess startFeed() throws IOException {
    ChildProcess feed =
        new ChildProcess(
            directory, Map.of(), CommandResult.ROOT + "/bin/longshore", "feed", "landing", "feed");
    feed.waitUntil(() -> readFeedStatus().path("files").has("published"));
    return feed;
  }

  @Test
  void streamsFollowTheFeedUntilItStops() throws IOException {
    writeFile("orders/1.json");
    writeFile("users/1.json");
    try (ChildProcess feed = startFeed()) {
      assertThat(ingestDirectory("orders")).isOne();
      assertThat(ingestDirectory("users")).isOne();
      writeFile("orders/2.json");
      writeFile("users/2.json");
      assertThat(ingestDirectory("orders")).isOne();
      assertThat(ingestDirectory("users")).isOne();
      assertThat(readFeedStatus().at("/files/published/files").asInt()).isEqualTo(4);

      feed.process.destroy();
      CommandResult result = feed.waitForExit();
      assertThat(result.out()).contains("cloudFiles.fileEventsLocation=" + directory + "/feed");
      assertThat(result.err()).isEmpty();
    }

    assertThat(readFeedStatus().path("state").asText()).isEqualTo("stopped");
    assertThat(readDiscoveryModes("users"))
        .containsExactly(DiscoveryMode.LISTING, DiscoveryMode.FEED);
  }

  @Test
  @Tag("long")
  void streamsListASourceWithSymbolicLinks() throws IOException {
    writeFile("orders/1.json");
    writeFile("users/1.json");
    try (ChildProcess _ = startFeed()) {
      assertThat(ingestDirectory("orders")).isOne();
      // The feed skips this link, because it has the target under its own path.
      Files.createSymbolicLink(
          directory.resolve("landing/orders/link.json"), Path.of("../users/1.json"));

      assertThat(ingestDirectory("orders")).isOne();
    }
  }

  @Test
  void globAsSourceIsRejected() {
    runLongshore("feed", directory + "/*.json", directory.resolve("feed"))
        .assertError(ExitCode.FAILED, "must be a directory");
  }
}
