package dev.longshore.core.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** A server process on a free loopback port. It is stopped at JVM exit at the latest. */
public final class ServerProcess implements AutoCloseable {
  private final Process process;
  private final int port;
  private final Path log;

  private ServerProcess(Process process, int port, Path log) {
    this.process = process;
    this.port = port;
    this.log = log;
  }

  /** Runs the {@code command} for a free port, and waits until that port accepts connections. */
  public static ServerProcess startServer(IntFunction<List<String>> command) {
    return startServer(Map.of(), command);
  }

  public static ServerProcess startServer(
      Map<String, String> environment, IntFunction<List<String>> command) {
    try {
      int port = findFreePort();
      Path log = Files.createTempFile("longshore-server", ".log");
      ProcessBuilder builder = new ProcessBuilder(command.apply(port));
      builder.environment().putAll(environment);
      builder.redirectErrorStream(true).redirectOutput(log.toFile());
      ServerProcess server = new ServerProcess(builder.start(), port, log);
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
      await().atMost(Duration.ofMinutes(3)).until(server::isListening);
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the path of a program that {@code bin/install-tools} installs under {@code .tools}. */
  public static String getToolPath(String relativePath) {
    Path tool = Path.of(System.getProperty("longshore.root"), ".tools", relativePath);
    if (!Files.exists(tool)) {
      throw new IllegalStateException(tool + " is missing. Run bin/install-tools.");
    }
    return tool.toString();
  }

  public static int findFreePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int getPort() {
    return port;
  }

  public URI getEndpoint() {
    return URI.create("http://127.0.0.1:" + port);
  }

  private boolean isListening() throws IOException {
    if (!process.isAlive()) {
      throw new IllegalStateException("The server ended at start:\n" + Files.readString(log));
    }
    try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return probe.isConnected();
    } catch (IOException notListening) {
      return false;
    }
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
    log.toFile().delete();
  }
}
