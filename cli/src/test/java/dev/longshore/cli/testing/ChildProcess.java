package dev.longshore.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.longshore.core.Futures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A child process whose output is redirected to files. */
public final class ChildProcess implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  public final Process process;
  private final Path out;
  private final Path err;

  public ChildProcess(Path directory, Map<String, String> environment, Object... command)
      throws IOException {
    out = Files.createTempFile(directory, "out", ".txt");
    err = Files.createTempFile(directory, "err", ".txt");
    ProcessBuilder builder = new ProcessBuilder(Stream.of(command).map(String::valueOf).toList());
    builder.environment().put("LONGSHORE_JAVA_OPTS", "-Xmx1g -Djava.io.tmpdir=" + directory);
    builder.environment().putAll(environment);
    process =
        builder
            .directory(directory.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
  }

  public static CommandResult runCommand(Path directory, Object... command) throws IOException {
    try (ChildProcess child = new ChildProcess(directory, Map.of(), command)) {
      return child.waitForExit();
    }
  }

  /** Waits until {@code condition} holds, and fails if the process exits first. */
  public void waitUntil(Callable<Boolean> condition) {
    await()
        .atMost(TIMEOUT)
        .pollInterval(Duration.ofMillis(20))
        .until(() -> condition.call() || !process.isAlive());
    assertThat(process.isAlive())
        .as(() -> Futures.callUnchecked(() -> Files.readString(err)))
        .isTrue();
  }

  public CommandResult waitForExit() throws IOException {
    await().atMost(TIMEOUT).pollInterval(Duration.ofMillis(5)).until(() -> !process.isAlive());
    return new CommandResult(process.exitValue(), Files.readString(out), Files.readString(err));
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
