package dev.longshore.azure.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.testing.ServerProcess;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The emulator of Blob and Queue Storage, with one account. It runs until the JVM ends. */
public final class Azurite {
  public static final String ACCOUNT = "harbour";
  public static final String KEY =
      Base64.getEncoder().encodeToString("a key for tests".getBytes(UTF_8));
  private static final String VERSION = "2021-12-02";
  private static final Map<String, Azurite> RUNNING = new ConcurrentHashMap<>();

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final int blobPort = ServerProcess.findFreePort();
  private final int queuePort = ServerProcess.findFreePort();
  private final String scheme;

  private Azurite(String scheme, String... flags) {
    this.scheme = scheme;
    // The table service starts last, so all services are ready once its port is open.
    ServerProcess.startServer(
        Map.of("AZURITE_ACCOUNTS", ACCOUNT + ":" + KEY),
        tablePort -> {
          List<String> command = new ArrayList<>(List.of(flags));
          command.add(0, ServerProcess.getToolPath("node/node_modules/.bin/azurite"));
          command.addAll(List.of("--disableTelemetry", "--inMemoryPersistence", "--silent"));
          Map.of("--blob", blobPort, "--queue", queuePort, "--table", tablePort)
              .forEach((service, port) ->
                  command.addAll(
                      List.of(service + "Host", "127.0.0.1", service + "Port", port.toString())));
          return command;
        });
  }

  public static Azurite getHttpInstance() {
    return RUNNING.computeIfAbsent("http", Azurite::new);
  }

  /** With TLS, and checking the issuer, audience and lifetime of OAuth tokens. */
  public static Azurite getHttpsInstance() {
    return RUNNING.computeIfAbsent(
        "https",
        scheme ->
            new Azurite(
                scheme,
                "--oauth",
                "basic",
                "--cert",
                TestCertificate.getFile().toString(),
                "--pwd",
                TestCertificate.PASSWORD));
  }

  /** An account SAS for both services, with permissions such as {@code rl}. */
  public static String createSas(String permissions) {
    String expiry = "2999-01-01";
    String signed =
        String.join("\n", ACCOUNT, permissions, "bq", "sco", "", expiry, "", "", VERSION, "", "");
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(Base64.getDecoder().decode(KEY), "HmacSHA256"));
      String signature = Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
      return "sv=%s&ss=bq&srt=sco&sp=%s&se=%s&sig=%s"
          .formatted(VERSION, permissions, expiry, encodePath(signature));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static String createFullAccessSas() {
    return createSas("rwdlacup");
  }

  static String encodePath(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("%2F", "/");
  }

  public int getBlobPort() {
    return blobPort;
  }

  public int getQueuePort() {
    return queuePort;
  }

  public String getQueueEndpoint() {
    return "%s://127.0.0.1:%d/%s".formatted(scheme, queuePort, ACCOUNT);
  }

  public String getConnectionString() {
    return "DefaultEndpointsProtocol=%s;AccountName=%s;AccountKey=%s;QueueEndpoint=%s"
        .formatted(scheme, ACCOUNT, KEY, getQueueEndpoint());
  }

  public AzuriteContainer createContainer() {
    return new AzuriteContainer(this, "c" + UUID.randomUUID());
  }

  public AzuriteQueue getQueue(String name) {
    return new AzuriteQueue(this, name);
  }

  /** Sends a request with a full-access SAS. {@code target} must end with a query string. */
  HttpResponse<byte[]> sendAuthorizedRequest(
      int port, String method, String target, String body, String... headers) {
    HttpRequest.Builder request =
        createRequest(port, "/%s/%s&%s".formatted(ACCOUNT, target, createFullAccessSas()));
    for (int i = 0; i < headers.length; i += 2) {
      request.header(headers[i], headers[i + 1]);
    }
    return sendRequest(request.method(method, HttpRequest.BodyPublishers.ofString(body)));
  }

  static HttpResponse<byte[]> assertSuccess(HttpResponse<byte[]> response) {
    assertThat(response.statusCode())
        .as(() -> new String(response.body(), UTF_8))
        .isBetween(200, 299);
    return response;
  }

  HttpRequest.Builder createRequest(int port, String pathAndQuery) {
    return HttpRequest.newBuilder(URI.create(scheme + "://127.0.0.1:" + port + pathAndQuery));
  }

  HttpResponse<byte[]> sendRequest(HttpRequest.Builder request) {
    return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()).join();
  }
}
