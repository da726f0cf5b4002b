package dev.longshore.gcp.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.longshore.core.testing.LoopbackHttpServer;
import dev.longshore.core.testing.LoopbackHttpServer.Request;
import dev.longshore.core.testing.LoopbackHttpServer.Response;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** {@code objects.insert}: simple for Longshore, multipart or resumable for Hadoop's connector. */
final class FakeUploadService {
  private record Session(String name, String ifGeneration, ByteArrayOutputStream content) {}

  private final Map<String, Session> sessions = new ConcurrentHashMap<>();

  Response startUpload(FakeBucket bucket, Request request) throws IOException {
    String ifGeneration = request.getParameter("ifGenerationMatch");
    byte[] body = decompressBody(request);
    switch (request.getParameter("uploadType")) {
      case "media" -> {
        return storeObject(bucket, request.getParameter("name"), ifGeneration, body);
      }
      case "multipart" -> {
        String boundary = request.getHeader("Content-Type").replaceFirst(".*boundary=", "");
        String[] parts = new String(body, ISO_8859_1).split("(^|\r\n)--" + Pattern.quote(boundary));
        return storeObject(
            bucket, parseName(getPartBody(parts[1])), ifGeneration, getPartBody(parts[2]));
      }
      case "resumable" -> {
        String id = UUID.randomUUID().toString();
        sessions.put(id, new Session(parseName(body), ifGeneration, new ByteArrayOutputStream()));
        String url = "http://" + request.getHeader("Host") + request.path() + "?upload_id=" + id;
        return Response.of(200, Map.of("Location", url), new byte[0]);
      }
      default -> throw new FakeApiException(400, "Unknown upload type");
    }
  }

  /**
   * The final chunk, which gives the total size, checks the precondition and creates the object.
   */
  Response resumeUpload(FakeBucket bucket, Request request) throws IOException {
    Session session = sessions.get(request.getParameter("upload_id"));
    FakeApiException.checkCondition(session != null, 404, "No such upload");
    session.content().write(decompressBody(request));
    return request.getHeader("Content-Range").endsWith("/*")
        ? Response.of(
            308, Map.of("Range", "bytes=0-" + (session.content().size() - 1)), new byte[0])
        : storeObject(
            bucket, session.name(), session.ifGeneration(), session.content().toByteArray());
  }

  private static Response storeObject(
      FakeBucket bucket, String name, String ifGeneration, byte[] content) {
    FakeCloudStorage.checkGeneration(bucket.getLiveObjects().get(name), ifGeneration);
    bucket.putObject(name, content, "");
    return Response.ofJson(200, bucket.toResource(bucket.getLiveObjects().get(name)));
  }

  private static byte[] decompressBody(Request request) throws IOException {
    return request.getHeader("Content-Encoding").equals("gzip")
        ? new GZIPInputStream(new ByteArrayInputStream(request.body())).readAllBytes()
        : request.body();
  }

  private static byte[] getPartBody(String part) {
    return part.split("\r\n\r\n", 2)[1].getBytes(ISO_8859_1);
  }

  private static String parseName(byte[] metadata) throws IOException {
    return LoopbackHttpServer.JSON.readTree(metadata).path("name").asText();
  }
}
