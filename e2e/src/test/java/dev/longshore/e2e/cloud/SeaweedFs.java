package dev.longshore.e2e.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.Futures;
import dev.longshore.core.testing.ServerProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;

/** A SeaweedFS server on loopback. Its S3 gateway lists depth first, not in byte order. */
final class SeaweedFs implements AutoCloseable {
  private static final List<String> GRPC_SERVICES = List.of("master", "volume", "filer", "s3");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService uploadExecutor = Futures.createThreadPool("upload", 8);
  private final List<Path> socketFiles = new ArrayList<>();
  private final int filerPort = ServerProcess.findFreePort();
  private final ServerProcess server;

  SeaweedFs(Path dataDirectory) {
    server = ServerProcess.startServer(port -> createCommand(dataDirectory, port));
  }

  private List<String> createCommand(Path dataDirectory, int s3Port) {
    List<String> command =
        new ArrayList<>(
            List.of(
                ServerProcess.getToolPath("seaweedfs/bin/weed"),
                "-logtostderr",
                "server",
                "-dir=" + dataDirectory,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.peers=none",
                "-filer",
                // Stores small files inline, so that no write waits for a volume to be allocated.
                "-filer.saveToFilerLimit=4096",
                "-filer.localSocket=" + dataDirectory.resolve("filer.sock"),
                "-s3",
                "-s3.iam=false",
                "-s3.port.iceberg=0",
                "-s3.localSocket=" + dataDirectory.resolve("s3.sock")));
    for (String service : GRPC_SERVICES) {
      int port =
          service.equals("s3")
              ? s3Port
              : service.equals("filer") ? filerPort : ServerProcess.findFreePort();
      int grpcPort = ServerProcess.findFreePort();
      command.add("-%s.port=%d".formatted(service, port));
      command.add("-%s.port.grpc=%d".formatted(service, grpcPort));
      // SeaweedFS has no flag for this path, and leaves the file behind when it is killed.
      socketFiles.add(Path.of("/tmp/seaweedfs-%s-grpc-%d.sock".formatted(service, grpcPort)));
    }
    return command;
  }

  Map<String, String> getS3aSettings() {
    return Map.of(
        "fs.s3a.endpoint", server.getEndpoint().toString(),
        "fs.s3a.endpoint.region", "us-east-1",
        "fs.s3a.path.style.access", "true",
        "fs.s3a.aws.credentials.provider",
            "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider");
  }

  void createBucket(String bucket) throws IOException {
    sendPut(server.getEndpoint() + "/" + bucket, "");
  }

  /** Writes through the filer API, which is faster than the S3 gateway for small files. */
  void putObjects(String bucket, Map<String, String> contentByKey) throws IOException {
    String baseUrl = "http://127.0.0.1:%d/buckets/%s/".formatted(filerPort, bucket);
    Futures.forEach(
        uploadExecutor,
        contentByKey.entrySet(),
        object -> sendPut(baseUrl + object.getKey(), object.getValue()));
  }

  private void sendPut(String url, String body) throws IOException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url))
            .PUT(HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpResponse<String> response =
        Futures.awaitResult(http.sendAsync(request, HttpResponse.BodyHandlers.ofString()));
    assertThat(response.statusCode()).as("%s", response.body()).isBetween(200, 299);
  }

  @Override
  public void close() throws IOException {
    uploadExecutor.shutdown();
    http.close();
    server.close();
    for (Path socketFile : socketFiles) {
      Files.deleteIfExists(socketFile);
    }
  }
}
