package dev.longshore.azure.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.testing.LoopbackHttpServer;
import dev.longshore.core.testing.LoopbackHttpServer.Request;
import dev.longshore.core.testing.LoopbackHttpServer.Response;
import java.net.URLDecoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Emulates a hierarchical namespace on an Azurite container. It handles listings and namespace
 * queries, and forwards other requests.
 */
public final class HierarchicalNamespaceProxy implements AutoCloseable {
  private static final Set<String> HOP_HEADERS =
      Set.of("connection", "content-length", "host", "http2-settings", "keep-alive", "upgrade");

  private final AzuriteContainer container;
  private final Queue<Integer> faults = new ConcurrentLinkedQueue<>();
  private final Set<String> copying = ConcurrentHashMap.newKeySet();
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final AtomicInteger remainingTruncations = new AtomicInteger();
  private volatile Response rootAclResponse = Response.ofStatus(200);
  private final LoopbackHttpServer server = new LoopbackHttpServer(this::handleRequest);

  public HierarchicalNamespaceProxy(AzuriteContainer container) {
    this.container = container;
  }

  /** Returns the value for {@code fs.azure.abfs.endpoint}. */
  public String getAddress() {
    return server.getAddress();
  }

  /** Fails the next requests with {@code statuses}. */
  public void failNextRequests(Integer... statuses) {
    faults.addAll(List.of(statuses));
  }

  /** Closes the connection halfway through each of the next {@code count} downloads. */
  public void truncateDownloads(int count) {
    remainingTruncations.set(count);
  }

  /** Returns the mutable set of blobs reported as pending copies. */
  public Set<String> getPendingCopies() {
    return copying;
  }

  public void failRootAclRequests(int status, String errorCode) {
    rootAclResponse = Response.of(status, Map.of("x-ms-error-code", errorCode), new byte[0]);
  }

  public List<Request> getRequests() {
    return requests;
  }

  @Override
  public void close() {
    server.close();
  }

  private Response handleRequest(Request request) {
    requests.add(request);
    Integer fault = faults.poll();
    if (fault != null) {
      return Response.of(fault, Map.of("x-ms-error-code", "InjectedFailure"), new byte[0]);
    } else if (request.getParameter("restype").equals("account")) {
      return Response.of(200, Map.of("x-ms-is-hns-enabled", "true"), new byte[0]);
    } else if (request.getParameter("action").equals("getAccessControl")) {
      return rootAclResponse;
    } else if (request.getParameter("comp").equals("list")) {
      Map<String, String> blobs = container.listBlobs();
      if (request.getParameter("include").contains("copy")) {
        copying.forEach(key ->
            blobs.computeIfPresent(
                key,
                (name, xml) ->
                    xml.replace("</Properties>", "<CopyStatus>pending</CopyStatus></Properties>")));
      }
      return Response.of(
          200,
          Map.of("Content-Type", "application/xml"),
          HierarchicalListing.listPage(blobs, request).getBytes(UTF_8));
    }
    return forwardRequest(request);
  }

  /** Forwarded requests have no query string when signed with an account key. */
  private Response forwardRequest(Request request) {
    Azurite azurite = container.getAzurite();
    HttpRequest.Builder copy =
        azurite
            .createRequest(azurite.getBlobPort(), request.path())
            .method(request.method(), HttpRequest.BodyPublishers.ofByteArray(request.body()));
    removeHopHeaders(request.headers()).forEach(copy::header);
    HttpResponse<byte[]> response = azurite.sendRequest(copy);
    Map<String, String> headers = removeHopHeaders(response.headers().map());
    response
        .headers()
        .firstValue("content-length")
        .ifPresent(size -> headers.put("content-length", size));
    if (copying.stream().anyMatch(URLDecoder.decode(request.path(), UTF_8)::endsWith)) {
      headers.put("x-ms-copy-status", "pending");
    }
    boolean shouldTruncate =
        request.method().equals("GET")
            && remainingTruncations.getAndUpdate(remaining -> Math.max(0, remaining - 1)) > 0;
    return new Response(
        response.statusCode(),
        headers,
        response.body(),
        response.body().length / (shouldTruncate ? 2 : 1));
  }

  private static Map<String, String> removeHopHeaders(Map<String, List<String>> headers) {
    Map<String, String> kept = new HashMap<>();
    headers.forEach((name, values) -> kept.put(name.toLowerCase(Locale.ROOT), values.get(0)));
    kept.keySet().removeAll(HOP_HEADERS);
    kept.remove("transfer-encoding");
    return kept;
  }
}
