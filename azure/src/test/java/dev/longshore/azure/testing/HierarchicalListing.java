package dev.longshore.azure.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.testing.LoopbackHttpServer.Request;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * List Blobs on a hierarchical namespace: depth first, with an entry for each directory, and with
 * an inclusive {@code startFrom}. A page is short, and the one after it empty.
 */
final class HierarchicalListing {
  private static final Comparator<String> DEPTH_FIRST =
      Comparator.comparing(name -> name.replace('/', '\0'));
  private static final int MAX_RESULTS = 50;
  private static final String EMPTY_NEXT = "e";
  private static final String FULL_NEXT = "f";
  private static final String DIRECTORY =
      "<Name>%s</Name><Properties><Last-Modified>Mon, 01 Jan 2024 00:00:00 GMT</Last-Modified>"
          + "<Etag>0x1</Etag><ResourceType>directory</ResourceType><Content-Length>0</Content-Length>"
          + "</Properties><Metadata><hdi_isfolder>true</hdi_isfolder></Metadata>";

  private HierarchicalListing() {}

  static String listPage(Map<String, String> blobs, Request request) {
    String marker = request.getParameter("marker");
    if (marker.startsWith(EMPTY_NEXT)) {
      return formatResponse("", FULL_NEXT + marker.substring(1));
    }
    String prefix = request.getParameter("prefix");
    String from =
        marker.isEmpty()
            ? request.getParameter("startFrom")
            : new String(HexFormat.of().parseHex(marker.substring(1)), UTF_8);
    boolean isDelimited = !request.getParameter("delimiter").isEmpty();
    int remainingCount =
        Math.min(MAX_RESULTS, Integer.parseInt(request.getParameter("maxresults")));
    StringBuilder page = new StringBuilder();
    for (Map.Entry<String, String> entry : addDirectories(blobs).tailMap(from).entrySet()) {
      String name = entry.getKey();
      if (!name.startsWith(prefix) || (isDelimited && name.indexOf('/', prefix.length()) >= 0)) {
        continue;
      }
      if (remainingCount-- == 0) {
        return formatResponse(
            page.toString(), EMPTY_NEXT + HexFormat.of().formatHex(name.getBytes(UTF_8)));
      }
      page.append(
          isDelimited && entry.getValue().contains("hdi_isfolder")
              ? "<BlobPrefix><Name>%s/</Name></BlobPrefix>".formatted(XmlText.escapeText(name))
              : "<Blob>%s</Blob>".formatted(entry.getValue()));
    }
    return formatResponse(page.toString(), "");
  }

  private static SortedMap<String, String> addDirectories(Map<String, String> blobs) {
    SortedMap<String, String> entries = new TreeMap<>(DEPTH_FIRST);
    entries.putAll(blobs);
    for (String name : blobs.keySet()) {
      for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
        entries.computeIfAbsent(
            name.substring(0, slash), path -> DIRECTORY.formatted(XmlText.escapeText(path)));
      }
    }
    return entries;
  }

  private static String formatResponse(String entries, String marker) {
    return "<EnumerationResults><Blobs>%s</Blobs><NextMarker>%s</NextMarker></EnumerationResults>"
        .formatted(entries, marker);
  }
}
