package dev.longshore.table.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.RESTCatalogProperties.SnapshotMode;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.shaded.com.fasterxml.jackson.annotation.JsonAutoDetect;
import org.apache.iceberg.shaded.com.fasterxml.jackson.annotation.PropertyAccessor;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.PropertyNamingStrategies;

/**
 * A REST catalog on loopback, made of Iceberg's own request handlers. It has the namespace {@code
 * sales}, requires {@link #TOKEN}, and gives each new table a random location.
 */
public final class RestCatalogServer implements AutoCloseable {
  public static final String TOKEN = "hunter2";

  private final ObjectMapper json = new ObjectMapper();
  private final JdbcCatalog catalog = new JdbcCatalog();
  private final AtomicBoolean failsNextCommitResponse = new AtomicBoolean();
  private final HttpServer server;

  public RestCatalogServer(Path directory) throws IOException {
    json.setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY);
    json.setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);
    RESTSerializers.registerAll(json);
    catalog.setConf(new Configuration());
    catalog.initialize(
        "rest",
        Map.of(
            "uri",
            "jdbc:sqlite:" + directory.resolve("catalog.db"),
            "warehouse",
            directory.resolve("warehouse").toString(),
            "unique-table-location",
            "true"));
    catalog.createNamespace(Namespace.of("sales"));
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handleRequest);
    server.start();
  }

  public String getUri() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public JdbcCatalog getCatalog() {
    return catalog;
  }

  /** Makes the next commit succeed, but answer with status 500. */
  public void failNextCommitResponse() {
    failsNextCommitResponse.set(true);
  }

  private void handleRequest(HttpExchange exchange) throws IOException {
    int status = 200;
    Object response;
    try {
      response = routeRequest(exchange);
    } catch (RuntimeException e) {
      status =
          switch (e) {
            case NotAuthorizedException _ -> 401;
            case NoSuchTableException _, NoSuchNamespaceException _ -> 404;
            case CommitFailedException _, AlreadyExistsException _ -> 409;
            default -> 500;
          };
      response =
          ErrorResponse.builder()
              .responseCode(status)
              .withType(e.getClass().getSimpleName())
              .withMessage(e.getMessage())
              .build();
    }
    byte[] body = json.writeValueAsString(response).getBytes(UTF_8);
    try (exchange) {
      // Otherwise Nagle's algorithm delays each later response on the connection.
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Object routeRequest(HttpExchange exchange) throws IOException {
    String authorization = exchange.getRequestHeaders().getFirst("Authorization");
    if (!("Bearer " + TOKEN).equals(authorization)) {
      throw new NotAuthorizedException("Invalid header %s", authorization);
    }
    String[] path = exchange.getRequestURI().getPath().split("/");
    if (path[2].equals("config")) {
      return ConfigResponse.builder().build();
    }
    Namespace namespace = Namespace.of(path[3]);
    if (path.length == 5) {
      catalog.loadNamespaceMetadata(namespace);
      return CatalogHandlers.stageTableCreate(
          catalog, namespace, json.readValue(exchange.getRequestBody(), CreateTableRequest.class));
    }
    TableIdentifier table = TableIdentifier.of(namespace, path[5]);
    if (exchange.getRequestMethod().equals("GET")) {
      return CatalogHandlers.loadTable(catalog, table, SnapshotMode.ALL);
    }
    Object response =
        CatalogHandlers.updateTable(
            catalog, table, json.readValue(exchange.getRequestBody(), UpdateTableRequest.class));
    if (failsNextCommitResponse.getAndSet(false)) {
      throw new IllegalStateException("Injected failure");
    }
    return response;
  }

  @Override
  public void close() {
    server.stop(0);
    catalog.close();
  }
}
