package dev.longshore.azure.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.longshore.core.testing.LoopbackHttpServer;
import java.time.Instant;
import java.util.Base64;
import java.util.UUID;

/** A storage account event in Azure's documented schemas. */
public record StorageEvent(String type, String container, String key, ObjectNode data) {
  public static StorageEvent ofCreation(
      String container, String key, String api, long size, String etag) {
    ObjectNode data =
        LoopbackHttpServer.JSON
            .createObjectNode()
            .put("api", api)
            .put("eTag", etag)
            .put("contentLength", size)
            .put("url", toUrl(container, key));
    return new StorageEvent("Microsoft.Storage.BlobCreated", container, key, data);
  }

  public static StorageEvent ofDeletion(String container, String key) {
    ObjectNode data =
        LoopbackHttpServer.JSON
            .createObjectNode()
            .put("api", "DeleteBlob")
            .put("url", toUrl(container, key));
    return new StorageEvent("Microsoft.Storage.BlobDeleted", container, key, data);
  }

  /** Creates a rename event. A {@code key} that ends with a slash denotes a directory. */
  public static StorageEvent ofRename(String container, String key) {
    boolean isDirectory = key.endsWith("/");
    String name = key.replaceFirst("/$", "");
    ObjectNode data =
        LoopbackHttpServer.JSON
            .createObjectNode()
            .put("api", isDirectory ? "RenameDirectory" : "RenameFile")
            .put("sourceUrl", toUrl(container, "_temporary/0"))
            .put("destinationUrl", toUrl(container, name));
    return new StorageEvent(
        isDirectory ? "Microsoft.Storage.DirectoryRenamed" : "Microsoft.Storage.BlobRenamed",
        container,
        name,
        data);
  }

  public String getSubject() {
    return "/blobServices/default/containers/%s/blobs/%s".formatted(container, key);
  }

  public String toEventGridJson() {
    return createEnvelope("topic", "eventType", "eventTime")
        .put("dataVersion", "")
        .put("metadataVersion", "1")
        .toString();
  }

  public String toCloudEventJson() {
    return createEnvelope("source", "type", "time").put("specversion", "1.0").toString();
  }

  public static String encodeBase64(String body) {
    return Base64.getEncoder().encodeToString(body.getBytes(UTF_8));
  }

  private ObjectNode createEnvelope(String sourceField, String typeField, String timeField) {
    return LoopbackHttpServer.JSON
        .createObjectNode()
        .put("id", UUID.randomUUID().toString())
        .put(sourceField, FakeEventGrid.ACCOUNT_ID)
        .put("subject", getSubject())
        .put(typeField, type)
        .put(timeField, Instant.now().toString())
        .set("data", data);
  }

  private static String toUrl(String container, String key) {
    return "https://%s.dfs.core.windows.net/%s/%s"
        .formatted(Azurite.ACCOUNT, container, Azurite.encodePath(key));
  }
}
