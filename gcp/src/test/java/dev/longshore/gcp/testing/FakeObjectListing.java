package dev.longshore.gcp.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.longshore.core.store.Keys;
import dev.longshore.core.testing.LoopbackHttpServer;
import dev.longshore.core.testing.LoopbackHttpServer.Request;
import java.util.Base64;
import java.util.Collections;
import java.util.List;

/** Implements {@code objects.list}. Every second page is empty, as the API allows. */
final class FakeObjectListing {
  private static final int MAX_RESULTS = 1000;
  private static final String EMPTY_NEXT = "e";
  private static final String FULL_NEXT = "f";

  private FakeObjectListing() {}

  static ObjectNode listPage(FakeBucket bucket, Request request) {
    ObjectNode page = LoopbackHttpServer.JSON.createObjectNode();
    String token = request.getParameter("pageToken");
    if (token.startsWith(EMPTY_NEXT)) {
      return page.put("nextPageToken", FULL_NEXT + token.substring(1));
    }
    String prefix = request.getParameter("prefix");
    String resumeAt =
        token.isEmpty() ? "" : new String(Base64.getUrlDecoder().decode(token.substring(1)), UTF_8);
    String from =
        Collections.max(
            List.of(prefix, request.getParameter("startOffset"), resumeAt), Keys.BYTE_ORDER);
    int remainingCount =
        Math.min(MAX_RESULTS, Integer.parseInt(request.query().getOrDefault("maxResults", "1000")));
    String lastDirectory = null;
    for (FakeBucket.StoredObject object : bucket.getLiveObjects().tailMap(from, true).values()) {
      String name = object.name();
      if (!name.startsWith(prefix)) {
        break;
      }
      int slash =
          request.getParameter("delimiter").isEmpty() ? -1 : name.indexOf('/', prefix.length());
      String directory = name.substring(0, slash + 1);
      if (directory.equals(lastDirectory)) {
        continue;
      }
      if (remainingCount-- == 0) {
        return page.put(
            "nextPageToken",
            EMPTY_NEXT + Base64.getUrlEncoder().encodeToString(name.getBytes(UTF_8)));
      }
      if (slash >= 0) {
        page.withArray("prefixes").add(directory);
        lastDirectory = directory;
      }
      if (slash < 0
          || (name.equals(directory)
              && request.getParameter("includeTrailingDelimiter").equals("true"))) {
        page.withArray("items").add(bucket.toResource(object));
      }
    }
    return page;
  }
}
