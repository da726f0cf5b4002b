package dev.longshore.aws.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * One request to the proxy.
 *
 * @param service the signing name, such as {@code s3} or {@code events}
 * @param headers keyed case-insensitively
 */
public record ProxyRequest(
    String service, String method, String target, Map<String, String> headers, byte[] body) {

  /** The API operation, such as {@code GetObject}. */
  public String getOperation() {
    if (headers.containsKey("X-Amz-Target")) {
      return headers.get("X-Amz-Target").replaceFirst(".*\\.", "");
    }
    if (!service.equals("s3")) {
      return getForm().get("Action");
    }
    String verb = method.charAt(0) + method.substring(1).toLowerCase(Locale.ROOT);
    boolean isCopy = headers.containsKey("x-amz-copy-source");
    if (getQuery().containsKey("notification")) {
      return verb + "BucketNotification";
    } else if (getQuery().containsKey("tagging")) {
      return verb + "ObjectTagging";
    } else if (getQuery().containsKey("uploads") || getQuery().containsKey("uploadId")) {
      return isCopy ? "UploadPartCopy" : verb + "Upload";
    } else if (!getKey().isEmpty()) {
      return isCopy ? "CopyObject" : verb + "Object";
    } else if (method.equals("GET")) {
      return getQuery().containsKey("versions") ? "ListObjectVersions" : "ListObjects";
    }
    return getQuery().containsKey("delete") ? "DeleteObjects" : verb + "Bucket";
  }

  public boolean isOperation(String operation) {
    return operation.equals(getOperation());
  }

  public String getBucket() {
    return target.split("[/?]")[1];
  }

  public String getKey() {
    String[] path = target.split("\\?")[0].split("/", 3);
    return path.length < 3 ? "" : URLDecoder.decode(path[2], UTF_8);
  }

  public Map<String, String> getQuery() {
    return parseParameters(target.contains("?") ? target.substring(target.indexOf('?') + 1) : "");
  }

  /** Returns the form parameters of an SNS or STS request. */
  public Map<String, String> getForm() {
    return parseParameters(getBodyText());
  }

  public String getBodyText() {
    return new String(body, UTF_8);
  }

  /** Returns the access key that signed the request. */
  public String getAccessKey() {
    return headers.get("Authorization").replaceFirst(".*Credential=([^/]*)/.*", "$1");
  }

  public String getRegion() {
    return headers.get("Authorization").split("/")[2];
  }

  public ProxyRequest withoutHeader(String name) {
    Map<String, String> remainingHeaders = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    remainingHeaders.putAll(headers);
    remainingHeaders.remove(name);
    return new ProxyRequest(service, method, target, remainingHeaders, body);
  }

  private static Map<String, String> parseParameters(String encoded) {
    Map<String, String> parameters = new HashMap<>();
    for (String pair : encoded.split("&")) {
      String[] parts = (pair + (pair.contains("=") ? "" : "=")).split("=", 2);
      parameters.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
    }
    return parameters;
  }

  @Override
  public String toString() {
    return service + ":" + getOperation() + " " + target;
  }
}
