package dev.longshore.core.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.longshore.core.Futures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;

/** The HTTP server of a fake cloud service, on a free loopback port. */
public final class LoopbackHttpServer implements AutoCloseable {
  public static final ObjectMapper JSON = new ObjectMapper();

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** Handles one request. */
  @FunctionalInterface
  public interface Handler {
    Response handleRequest(Request request) throws Exception;
  }

  /** A request, with its path still percent-encoded. */
  public record Request(
      String method, String path, Map<String, String> query, Headers headers, byte[] body) {
    public String getParameter(String name) {
      return query.getOrDefault(name, "");
    }

    public String getHeader(String name) {
      return Objects.requireNonNullElse(headers.getFirst(name), "");
    }

    public JsonNode parseJson() throws IOException {
      return JSON.readTree(body);
    }

    public Map<String, String> parseForm() {
      return parseParameters(new String(body, UTF_8));
    }
  }

  /** A response. The connection is dropped if {@code bytesSent} is less than the body's length. */
  public record Response(int status, Map<String, String> headers, byte[] body, int bytesSent) {
    public static Response of(int status, Map<String, String> headers, byte[] body) {
      return new Response(status, headers, body, body.length);
    }

    public static Response ofJson(int status, Object value) {
      byte[] body = JSON.valueToTree(value).toString().getBytes(UTF_8);
      return of(status, Map.of("Content-Type", "application/json"), body);
    }

    public static Response ofStatus(int status) {
      return of(status, Map.of(), new byte[0]);
    }
  }

  private final HttpServer server;
  private final ExecutorService executor = Futures.createThreadPool("fake-service", 128);

  public LoopbackHttpServer(Handler handler) {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext(
        "/", exchange -> sendResponse(exchange, handleExchange(exchange, handler)));
    server.setExecutor(executor);
    server.start();
  }

  public String getAddress() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  public String getUrl() {
    return "http://" + getAddress();
  }

  @Override
  public void close() {
    server.stop(0);
    executor.shutdownNow();
  }

  private static Response handleExchange(HttpExchange exchange, Handler handler) {
    try {
      return handler.handleRequest(
          new Request(
              exchange.getRequestMethod(),
              exchange.getRequestURI().getRawPath(),
              parseParameters(
                  Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "")),
              exchange.getRequestHeaders(),
              exchange.getRequestBody().readAllBytes()));
    } catch (Exception e) {
      // A status that no client retries, so that the test fails at once.
      return Response.ofJson(
          418, Map.of("error", Map.of("message", "The fake service failed: " + e)));
    }
  }

  private static void sendResponse(HttpExchange exchange, Response response) throws IOException {
    try (exchange) {
      response.headers().forEach(exchange.getResponseHeaders()::set);
      exchange.sendResponseHeaders(
          response.status(), response.body().length == 0 ? -1 : response.body().length);
      if (response.body().length > 0) {
        exchange.getResponseBody().write(response.body(), 0, response.bytesSent());
        exchange.getResponseBody().flush();
      }
    }
  }

  private static Map<String, String> parseParameters(String encoded) {
    Map<String, String> parameters = new HashMap<>();
    for (String pair : encoded.split("&")) {
      String[] parts = pair.split("=", 2);
      parameters.put(parts[0], parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
    }
    return parameters;
  }
}
