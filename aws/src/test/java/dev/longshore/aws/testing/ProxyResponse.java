package dev.longshore.aws.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.TreeMap;

/**
 * The proxy's response to one request.
 *
 * @param sentBytes the number of body bytes sent before the connection closes
 */
public record ProxyResponse(int status, Map<String, String> headers, byte[] body, int sentBytes) {
  public static ProxyResponse of(int status, String body) {
    byte[] bytes = body.getBytes(UTF_8);
    return new ProxyResponse(status, Map.of(), bytes, bytes.length);
  }

  /** Returns an error response in the protocol of the request's service. */
  public static ProxyResponse createError(
      ProxyRequest proxyRequest, int status, String code, String message) {
    String error = "<Error><Code>%s</Code><Message>%s</Message></Error>".formatted(code, message);
    return switch (proxyRequest.service()) {
      case "s3" -> of(status, error);
      case "sns", "sts" -> of(status, "<ErrorResponse>" + error + "</ErrorResponse>");
      default -> of(status, "{\"__type\":\"%s\",\"message\":\"%s\"}".formatted(code, message));
    };
  }

  public String getBodyText() {
    return new String(body, UTF_8);
  }

  public ProxyResponse withText(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return new ProxyResponse(status, headers, bytes, bytes.length);
  }

  public ProxyResponse withHeader(String name, String value) {
    Map<String, String> more = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    more.putAll(headers);
    more.put(name, value);
    return new ProxyResponse(status, more, body, sentBytes);
  }

  public ProxyResponse truncateAfter(int bytes) {
    return new ProxyResponse(status, headers, body, bytes);
  }
}
