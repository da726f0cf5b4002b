package dev.longshore.azure.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.store.Location;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.TreeMap;

/** A new Azurite container, with a producer's operations. */
public final class AzuriteContainer {
  private final Azurite azurite;
  private final String name;

  AzuriteContainer(Azurite azurite, String name) {
    this.azurite = azurite;
    this.name = name;
    sendRequest("PUT", "?restype=container", "");
  }

  public String getName() {
    return name;
  }

  public Location toLocation(String key) {
    return new Location("abfs", name + "@" + Azurite.ACCOUNT + ".dfs.core.windows.net", key);
  }

  /** Points the ABFS connector, which requires a real host name, at Azurite's Blob API. */
  public Map<String, String> getHadoopSettings() {
    return Map.ofEntries(
        Map.entry("fs.azure.abfs.endpoint", "127.0.0.1:" + azurite.getBlobPort()),
        Map.entry("fs.azure.account.key." + Azurite.ACCOUNT + ".dfs.core.windows.net", Azurite.KEY),
        Map.entry("fs.azure.fns.account.service.type", "BLOB"),
        Map.entry("fs.azure.account.hns.enabled", "false"),
        // The default Apache client of Hadoop 3.5 fails over plain HTTP.
        Map.entry("fs.azure.networking.library", "JDK_HTTP_URL_CONNECTION"),
        Map.entry("fs.azure.metrics.collection.enabled", "false"),
        Map.entry("fs.azure.always.use.https", "false"));
  }

  /** Returns the blob's ETag. */
  public String putBlob(String key, String content) {
    return sendRequest("PUT", toBlobTarget(key), content, "x-ms-blob-type", "BlockBlob")
        .headers()
        .firstValue("ETag")
        .orElseThrow();
  }

  /** {@code headers} alternates names and values. */
  public void putBlobWithHeaders(String key, String content, String... headers) {
    sendRequest("PUT", toBlobTarget(key), content, headers);
  }

  /** Writes a directory marker as Hadoop's connectors do. */
  public void createDirectoryMarker(String key) {
    sendRequest(
        "PUT",
        toBlobTarget(key.replaceFirst("/$", "")),
        "",
        "x-ms-blob-type",
        "BlockBlob",
        "x-ms-meta-hdi_isfolder",
        "true");
  }

  public void acquireLease(String key) {
    sendRequest(
        "PUT",
        toBlobTarget(key) + "comp=lease",
        "",
        "x-ms-lease-action",
        "acquire",
        "x-ms-lease-duration",
        "-1");
  }

  public void archiveBlob(String key) {
    sendRequest("PUT", toBlobTarget(key) + "comp=tier", "", "x-ms-access-tier", "Archive");
  }

  /** Returns the XML element of each blob, keyed by name. */
  public Map<String, String> listBlobs() {
    Map<String, String> blobs = new TreeMap<>();
    String xml =
        new String(
            sendRequest("GET", "?restype=container&comp=list&include=metadata", "").body(), UTF_8);
    XmlText.findElements(xml, "Blob")
        .forEach(blob -> blobs.put(XmlText.getText(blob, "Name"), blob));
    return blobs;
  }

  Azurite getAzurite() {
    return azurite;
  }

  private static String toBlobTarget(String key) {
    return "/" + Azurite.encodePath(key) + "?";
  }

  private HttpResponse<byte[]> sendRequest(
      String method, String target, String body, String... headers) {
    return Azurite.assertSuccess(
        azurite.sendAuthorizedRequest(azurite.getBlobPort(), method, name + target, body, headers));
  }
}
