package dev.longshore.gcp.testing;

import dev.longshore.core.testing.LoopbackHttpServer;
import dev.longshore.core.testing.LoopbackHttpServer.Request;
import dev.longshore.core.testing.LoopbackHttpServer.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** One project with one service account, served on one loopback port. */
public final class FakeGoogleCloud implements AutoCloseable {
  public static final String PROJECT = "harbour";
  static final String PROJECT_NUMBER = "1";
  public static final String EMAIL = "loader@harbour.iam.example";

  private final FakeAccessControl gate = new FakeAccessControl();
  private final FakeTokenService tokens = new FakeTokenService();
  private final FakePubSub pubsub = new FakePubSub(gate);
  private final FakeCloudStorage storage = new FakeCloudStorage(gate, pubsub);
  private final LoopbackHttpServer server = new LoopbackHttpServer(this::handleRequest);

  public static String getPrivateKey() {
    return FakeTokenService.getPrivateKey();
  }

  public FakeAccessControl getAccessControl() {
    return gate;
  }

  public FakePubSub getPubSub() {
    return pubsub;
  }

  public FakeBucket createBucket() {
    return storage.createBucket("bucket-" + UUID.randomUUID());
  }

  public void revokeTokens() {
    tokens.revokeTokens();
  }

  public String getUrl() {
    return server.getUrl();
  }

  /** Returns base settings, so that a test with missing settings gets a 401 from this server. */
  public Map<String, String> getFallbackSettings() {
    return Map.of("fs.gs.storage.root.url", getUrl() + "/", "fs.gs.auth.type", "UNAUTHENTICATED");
  }

  /** Points the Hadoop connector at this server, with a key file written to {@code directory}. */
  public Map<String, String> createHadoopSettings(Path directory) throws IOException {
    Path keyFile = directory.resolve("service-account.json");
    LoopbackHttpServer.JSON.writeValue(
        keyFile.toFile(),
        Map.of(
            "type",
            "service_account",
            "project_id",
            PROJECT,
            "client_id",
            "1",
            "client_email",
            EMAIL,
            "private_key_id",
            "1",
            "private_key",
            getPrivateKey(),
            "token_uri",
            getUrl() + "/token"));
    return Map.of(
        "fs.gs.storage.root.url",
        getUrl() + "/",
        "fs.gs.token.server.url",
        getUrl() + "/token",
        "fs.gs.auth.type",
        "SERVICE_ACCOUNT_JSON_KEYFILE",
        "fs.gs.auth.service.account.json.keyfile",
        keyFile.toString());
  }

  @Override
  public void close() {
    server.close();
  }

  private Response handleRequest(Request request) throws Exception {
    try {
      if (request.path().equals("/token")) {
        return tokens.issueToken(request);
      }
      tokens.checkToken(request);
      return request.path().startsWith("/v1/")
          ? pubsub.handleRequest(request)
          : storage.handleRequest(request);
    } catch (FakeApiException e) {
      return e.toResponse();
    }
  }
}
