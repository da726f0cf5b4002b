package dev.longshore.e2e.system;

import dev.longshore.core.testing.ServerProcess;
import dev.longshore.e2e.system.driver.DriverCommands;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A standalone master and two workers of one core each. */
final class StandaloneCluster implements AutoCloseable {
  /** Spark runs a speculative copy only on another host, so each worker has its own address. */
  private static final List<String> WORKER_HOSTS = List.of("127.0.0.2", "127.0.0.3");

  private final SparkRelease release;
  private final List<ServerProcess> servers = new ArrayList<>();
  private final String url;

  StandaloneCluster(SparkRelease release, Path directory) {
    this.release = release;
    url =
        "spark://127.0.0.1:" + startServer("master.Master --webui-port 0 --host 127.0.0.1 --port");
    for (String host : WORKER_HOSTS) {
      startServer(
          "worker.Worker --cores 1 --memory 1g --host %s --work-dir %s --webui-port"
              .formatted(host, directory.resolve(host)),
          url);
    }
  }

  /** A free port follows the first arguments. */
  private int startServer(String classAndArguments, String... lastArguments) {
    ServerProcess server =
        ServerProcess.startServer(
            release.getEnvironment(),
            port -> {
              List<String> command = new ArrayList<>(release.buildJavaCommand(List.of()));
              command.add("-Dspark.master.rest.enabled=false");
              String arguments = "org.apache.spark.deploy." + classAndArguments + " " + port;
              command.addAll(List.of(arguments.split(" ")));
              command.addAll(List.of(lastArguments));
              return command;
            });
    servers.add(server);
    return server.getPort();
  }

  /** Starts a driver that speculates, and waits for its executors. */
  DriverProcess startDriver(DriverLauncher launcher) throws IOException {
    DriverProcess driver =
        launcher
            .withSetting("spark.master", url)
            .withSetting("spark.executor.memory", "768m")
            .withSetting(
                "spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
            .withSetting("spark.speculation", "true")
            .withSetting("spark.speculation.quantile", "0.1")
            .withSetting("spark.speculation.multiplier", "1")
            .withSetting("spark.speculation.efficiency.enabled", "false")
            .startDriver();
    awaitExecutors(driver);
    return driver;
  }

  static void awaitExecutors(DriverProcess driver) {
    DriverProcess.awaitWithTimeout()
        .until(() -> driver.runCommand(DriverCommands.countExecutors()) == WORKER_HOSTS.size());
  }

  @Override
  public void close() {
    servers.forEach(ServerProcess::close);
  }
}
