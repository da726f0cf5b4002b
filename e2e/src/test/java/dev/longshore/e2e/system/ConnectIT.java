package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar is on a Spark Connect server, and the client is Python without a JVM. */
@Tag("long")
class ConnectIT {
  @TempDir Path directory;

  @Test
  void pythonClientStreamsEvolvesAndQueriesState() throws IOException {
    String python = ServerProcess.getToolPath("python/bin/python");
    try (ServerProcess server =
        ServerProcess.startServer(
            Map.of(
                "PYSPARK_DRIVER_PYTHON",
                python,
                "JAVA_HOME",
                ServerProcess.getToolPath("jdk-17/lib/jvm")),
            this::buildServerCommand)) {
      Path script = BuildOutputs.ROOT.resolve("e2e/src/test/python/connect_client.py");
      ProcessBuilder client =
          new ProcessBuilder(
              python,
              script.toString(),
              "sc://127.0.0.1:" + server.getPort(),
              directory.toString());
      client.environment().put("PYTHONPATH", BuildOutputs.BUNDLE.toString());

      assertThat(Processes.runToCompletion(client).lines())
          .containsSubsequence(
              "rows: [('1', None, 'a.json'), ('2', 'x', 'b.json')]",
              "outstanding: 0",
              "state: ['INGESTED', 'INGESTED']",
              "read_files: 2",
              "secret in plan: False");
    }
  }

  private List<String> buildServerCommand(int port) {
    return List.of(
        ServerProcess.getToolPath("python/bin/spark-submit"),
        "--master=local[2]",
        "--driver-memory=1g",
        "--driver-java-options=-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + directory,
        "--jars=" + BuildOutputs.BUNDLE,
        "--conf=spark.ui.enabled=false",
        "--conf=spark.sql.warehouse.dir=" + directory.resolve("warehouse"),
        "--conf=spark.connect.grpc.binding.address=127.0.0.1",
        "--conf=spark.connect.grpc.binding.port=" + port,
        "--class=org.apache.spark.sql.connect.service.SparkConnectServer",
        "spark-internal");
  }
}
