package dev.longshore.aws.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URLEncoder;

/** Builds message bodies in the formats that AWS documents. */
final class S3EventBodies {
  static final String TEST_EVENT =
      "{\"Service\":\"Amazon S3\",\"Event\":\"s3:TestEvent\",\"Bucket\":\"bucket\"}";

  private S3EventBodies() {}

  static String createRecord(String eventName, String encodedKey, long size) {
    return """
    {"eventVersion":"2.1","eventSource":"aws:s3","eventTime":"2026-01-02T03:04:05.678Z",
     "eventName":"%s","s3":{"bucket":{"name":"bucket"},
     "object":{"key":"%s","size":%d,"eTag":"abc","sequencer":"0055AED6DCD90281E5"}}}\
    """
        .formatted(eventName, encodedKey, size);
  }

  static String wrapRecords(String... records) {
    return "{\"Records\":[" + String.join(",", records) + "]}";
  }

  static String createPutEvent(String key, long size) {
    return wrapRecords(
        createRecord("ObjectCreated:Put", URLEncoder.encode(key, UTF_8).replace("%2F", "/"), size));
  }

  static String wrapInSnsEnvelope(String body) {
    return new ObjectMapper()
        .createObjectNode()
        .put("Type", "Notification")
        .put("Message", body)
        .toString();
  }

  static String createEventBridgeEvent(String type, String key) {
    return """
    {"source":"aws.s3","detail-type":"%s","time":"2026-01-02T03:04:05Z",
     "detail":{"bucket":{"name":"bucket"},"object":{"key":"%s","size":5,"etag":"abc"}}}\
    """
        .formatted(type, key);
  }
}
