package dev.longshore.e2e.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.longshore.e2e.system.driver.DriverCommand;
import dev.longshore.e2e.system.driver.DriverCommandException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.awaitility.core.ConditionFactory;

/** A Spark driver in a child JVM, which executes commands. Closing it is {@code kill -9}. */
final class DriverProcess implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(15);

  private final Process process;
  private final Path home;

  DriverProcess(ProcessBuilder builder, Path home) throws IOException {
    this.home = home;
    builder.directory(home.toFile()).redirectErrorStream(true);
    process = builder.redirectOutput(home.resolve("log").toFile()).start();
    awaitWithTimeout().until(() -> Files.exists(getSocketPath(home)) || !process.isAlive());
    assertThat(process.isAlive()).as("%s", readLog()).isTrue();
  }

  static Path getSocketPath(Path home) {
    return home.resolve("socket");
  }

  /** The timeout is long enough for a heavily loaded machine. */
  static ConditionFactory awaitWithTimeout() {
    return await().atMost(TIMEOUT).pollInSameThread().pollDelay(Duration.ZERO);
  }

  /** Runs a command to completion, and throws {@link DriverCommandException} if it fails. */
  <T> T runCommand(DriverCommand<T> command) {
    return awaitResult(submitCommand(command));
  }

  <T> Future<T> submitCommand(DriverCommand<T> command) {
    return CompletableFuture.supplyAsync(
        () -> sendCommand(command), task -> new Thread(task).start());
  }

  static <T> T awaitResult(Future<T> command) {
    try {
      return command.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw (RuntimeException) e.getCause();
    } catch (InterruptedException | TimeoutException e) {
      throw new IllegalStateException(e);
    }
  }

  @SuppressWarnings("unchecked") // The driver returns this command's result type.
  private <T> T sendCommand(DriverCommand<T> command) {
    try (SocketChannel socket =
        SocketChannel.open(UnixDomainSocketAddress.of(getSocketPath(home)))) {
      new ObjectOutputStream(Channels.newOutputStream(socket)).writeObject(command);
      Object result = new ObjectInputStream(Channels.newInputStream(socket)).readObject();
      if (result instanceof DriverCommandException failure) {
        throw failure;
      }
      return (T) result;
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("No response from the driver", e);
    }
  }

  long getPid() {
    return process.pid();
  }

  String readLog() throws IOException {
    return new String(Files.readAllBytes(home.resolve("log")), UTF_8);
  }

  /** Shuts the JVM down gracefully, so that it runs its shutdown hooks. */
  void shutDown() throws IOException {
    process.getOutputStream().close();
    assertThat(process.onExit().join().exitValue()).as("%s", readLog()).isZero();
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    // Each start leaves copies of the jars and native libraries.
    LocalFiles.deleteDirectory(home);
  }
}
