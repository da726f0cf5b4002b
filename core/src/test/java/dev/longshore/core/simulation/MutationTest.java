package dev.longshore.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Breaks one line of the real source at a time, and expects the oracle to detect it. */
class MutationTest {
  private static final Path CORE = Path.of(System.getProperty("longshore.root"), "core");

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          a message is deleted before registration ; discovery/QueueReader ; deduplicator.flush() ; deletable.size()
          a planned batch counts as committed ; stream/BatchTracker ; readCommittedOffset() ; readPlannedOffset()
          a caught task failure is ignored ; batch/CommitEvaluator ; evidence.findUnresolvedFailure() ; Optional.empty()
          a dropped batch is not requeued ; batch/CommitEvaluator ; hasFormat1Evidence && caughtFailure ; caughtFailure
          the version read is not recorded ; batch/CommitEvaluator ; result.versionRead(), entry.file() ; null, entry.file()
          a stale proposal is trusted ; discovery/FileDeduplicator ; isStale || classification ; classification
          a lagging modification time is trusted ; discovery/DeferredFiles ; file.changeTime() == 0 ? since ; file.changeTime() == 0 ? file.modificationTime()
          an open file is read ; discovery/FileDeduplicator ; store.isOpenForWriting(key) ; false
          listings detect no change ; discovery/FileClassifier ; changeVerifier.isEnabled() ; false
          a touched file stops the stream ; ledger/ContentComparator ; checksum.getValue() == expected ; checksum.getValue() == 0
          checksums are not compared ; ledger/ContentComparator ; (int) checksum.getValue() == expected ; true
          the change scan never advances ; change/ChangeScanner ; !scansAllFiles || dueCount <= 0 ; true
          a cleaned path stays occupied ; ledger/LatestFileEntry ; pathState = PathState.FREE ; pathState = PathState.OCCUPIED
          a requested listing never runs ; ledger/ListingState ; getRequestedCount() > getCompletedCount() ; false
          clean-up never starts ; stream/IngestStream ; maintenance.scheduleMaintenance( ; Boolean.valueOf(
          a retry is ignored ; stream/AdminRequest ; !entry.isPending() && (force ; force && (force
          pre-existing files are read ; discovery/FileClassifier ; startedAt != 0 ; false
          a stopped feed is trusted ; feed/FeedMonitor ; clock.getMillis() - changedAt > HEARTBEAT_TIMEOUT.toMillis() ; false
          AvailableNow ends on an old head ; discovery/FeedFileEnumerator ; ROUNDS_TO_DRAIN = 2 ; ROUNDS_TO_DRAIN = 0
          a replaced feed is followed without a listing ; discovery/FeedFileEnumerator ; listingState.requestFullListing() ; listingState.getState()
          """)
  void oracleDetectsMutation(
      String mutation,
      String file,
      String original,
      String replacement,
      @TempDir(factory = SimulationTest.InMemory.class) Path work)
      throws Exception {
    String source =
        Files.readString(CORE.resolve("src/main/java/dev/longshore/core/" + file + ".java"));
    assertThat(source).contains(original);
    Path copy =
        Files.writeString(
            work.resolve(Path.of(file + ".java").getFileName()),
            source.replace(original, replacement));
    String[] arguments = {"-proc:none", "-d", work.toString(), copy.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();

    try (URLClassLoader loader =
        createChildFirstLoader(
            work, CORE.resolve("target/classes"), CORE.resolve("target/test-classes"))) {
      Method run =
          loader
              .loadClass(SimulationRun.class.getName())
              .getMethod(
                  file.contains("Feed") ? "runSeedWithFeed" : "runSeed", long.class, Path.class);
      assertThatThrownBy(
              () -> {
                for (long seed = 0; seed < 1000; seed++) {
                  run.invoke(null, seed, work.resolve("index"));
                }
              })
          .as(mutation)
          .isInstanceOf(InvocationTargetException.class)
          .cause()
          .hasMessageStartingWith("Seed ")
          .cause()
          .satisfies(cause ->
              assertThat(cause.getClass().getName()).isEqualTo(OracleViolation.class.getName()));
    }
  }

  private static URLClassLoader createChildFirstLoader(Path... directories) throws IOException {
    URL[] urls = new URL[directories.length];
    for (int i = 0; i < directories.length; i++) {
      urls[i] = directories[i].toUri().toURL();
    }
    return new URLClassLoader(urls, MutationTest.class.getClassLoader()) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("dev.longshore.")) {
          return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
      }
    };
  }
}
