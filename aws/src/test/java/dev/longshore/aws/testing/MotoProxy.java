package dev.longshore.aws.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** A proxy in front of moto that records requests and lets tests intercept them. */
public final class MotoProxy implements AutoCloseable {
  private static final Pattern CONNECTION_HEADERS =
      Pattern.compile("(?i)host|connection|content-length|expect|transfer-encoding|date|server");
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** The remainder of the interceptor chain. */
  public interface Handler {
    ProxyResponse sendRequest(ProxyRequest proxyRequest) throws Exception;
  }

  /** Responds to a request or forwards it. */
  public interface Interceptor {
    ProxyResponse interceptRequest(ProxyRequest proxyRequest, Handler next) throws Exception;
  }

  private final List<ProxyRequest> calls = Collections.synchronizedList(new ArrayList<>());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private final Handler defaultChain;
  private volatile Handler chain;

  public MotoProxy() {
    Interceptor notifications = new StrictNotificationInterceptor();
    defaultChain =
        proxyRequest -> notifications.interceptRequest(proxyRequest, MotoProxy::forwardToMoto);
    chain = defaultChain;
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::handleExchange);
    server.setExecutor(threads);
    server.start();
  }

  public URI getEndpoint() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** Returns the Hadoop settings that point S3A at this proxy. */
  public Map<String, String> getS3aSettings() {
    return Map.of(
        "fs.s3a.endpoint",
        getEndpoint().toString(),
        "fs.s3a.endpoint.region",
        Moto.REGION,
        "fs.s3a.path.style.access",
        "true",
        "fs.s3a.aws.credentials.provider",
        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key",
        "hadoop-key",
        "fs.s3a.secret.key",
        "hadoop-secret",
        "fs.s3a.longshore.list.ordered",
        "true",
        "fs.s3a.retry.interval",
        "1ms",
        "fs.s3a.retry.throttle.interval",
        "1ms");
  }

  /** Adds an interceptor at the head of the chain. */
  public void addInterceptor(Interceptor interceptor) {
    Handler nextHandler = chain;
    chain = proxyRequest -> interceptor.interceptRequest(proxyRequest, nextHandler);
  }

  /** Intercepts the next {@code requestCount} requests of {@code operation}. */
  public void addInterceptor(String operation, int requestCount, Interceptor interceptor) {
    AtomicInteger remainingCount = new AtomicInteger(requestCount);
    addInterceptor((proxyRequest, next) ->
        proxyRequest.isOperation(operation) && remainingCount.getAndDecrement() > 0
            ? interceptor.interceptRequest(proxyRequest, next)
            : next.sendRequest(proxyRequest));
  }

  public void failRequests(String operation, int requestCount, int status, String code) {
    addInterceptor(
        operation,
        requestCount,
        (proxyRequest, next) ->
            ProxyResponse.createError(proxyRequest, status, code, "Injected failure"));
  }

  /** Clears the interceptors and the recorded requests. */
  public void reset() {
    chain = defaultChain;
    calls.clear();
  }

  public List<ProxyRequest> getRequests() {
    return List.copyOf(calls);
  }

  public List<ProxyRequest> getRequests(String operation) {
    return getRequests().stream()
        .filter(proxyRequest -> proxyRequest.isOperation(operation))
        .toList();
  }

  private void handleExchange(HttpExchange exchange) throws IOException {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    exchange.getRequestHeaders().forEach((name, values) -> headers.put(name, values.get(0)));
    ProxyRequest proxyRequest =
        new ProxyRequest(
            headers.get("Authorization").split("/")[3].replace("s3express", "s3"),
            exchange.getRequestMethod(),
            exchange.getRequestURI().toString(),
            headers,
            exchange.getRequestBody().readAllBytes());
    calls.add(proxyRequest);
    ProxyResponse response;
    try {
      response = chain.sendRequest(proxyRequest);
    } catch (Exception e) {
      response = ProxyResponse.createError(proxyRequest, 400, "InterceptorFailure", e.toString());
    }
    response.headers().forEach(exchange.getResponseHeaders()::set);
    boolean isEmpty = response.body().length == 0 || proxyRequest.method().equals("HEAD");
    exchange.sendResponseHeaders(response.status(), isEmpty ? -1 : response.body().length);
    if (!isEmpty) {
      exchange.getResponseBody().write(response.body(), 0, response.sentBytes());
      exchange.getResponseBody().flush();
    }
    if (response.sentBytes() < response.body().length) {
      throw new IOException("Injected failure that makes the server close the connection");
    }
    exchange.close();
  }

  private static ProxyResponse forwardToMoto(ProxyRequest proxyRequest)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(Moto.getEndpoint() + proxyRequest.target()))
            .method(
                proxyRequest.method(), HttpRequest.BodyPublishers.ofByteArray(proxyRequest.body()));
    proxyRequest.headers().entrySet().stream()
        .filter(header -> !CONNECTION_HEADERS.matcher(header.getKey()).matches())
        .forEach(h -> request.header(h.getKey(), h.getValue().replace("/s3express/", "/s3/")));
    HttpResponse<byte[]> response =
        HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    Map<String, String> headers = new HashMap<>();
    response.headers().map().forEach((name, values) -> headers.put(name, values.get(0)));
    headers.keySet().removeIf(name -> CONNECTION_HEADERS.matcher(name).matches());
    if (proxyRequest.method().equals("HEAD")) {
      response
          .headers()
          .firstValue("content-length")
          .ifPresent(n -> headers.put("content-length", n));
    }
    return new ProxyResponse(
        response.statusCode(), headers, response.body(), response.body().length);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
