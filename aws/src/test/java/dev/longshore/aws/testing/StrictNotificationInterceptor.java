package dev.longshore.aws.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Emulates AWS where moto differs: filters are URL-encoded and returned as {@code Prefix},
 * overlapping rules are rejected, and the EventBridge configuration is returned.
 */
final class StrictNotificationInterceptor implements MotoProxy.Interceptor {
  private static final Pattern PREFIX = Pattern.compile("(?i)(<Name>prefix</Name><Value>)([^<]*)");
  private static final Pattern ENTRY =
      Pattern.compile("<(Topic|Queue|CloudFunction)Configuration>.*?</\\1Configuration>");

  private final Map<String, String> configurationsByBucket = new ConcurrentHashMap<>();

  @Override
  public ProxyResponse interceptRequest(ProxyRequest proxyRequest, MotoProxy.Handler next)
      throws Exception {
    if (proxyRequest.isOperation("GetBucketNotification")
        && configurationsByBucket.containsKey(proxyRequest.getBucket())) {
      return ProxyResponse.of(
          200,
          configurationsByBucket
              .get(proxyRequest.getBucket())
              .replace("<Name>prefix<", "<Name>Prefix<"));
    } else if (!proxyRequest.isOperation("PutBucketNotification")) {
      return next.sendRequest(proxyRequest);
    } else if (hasOverlappingRules(proxyRequest.getBodyText())) {
      return ProxyResponse.createError(
          proxyRequest, 400, "InvalidArgument", "Configurations overlap.");
    }
    byte[] plain =
        PREFIX
            .matcher(proxyRequest.getBodyText())
            .replaceAll(rule -> "<Name>prefix</Name><Value>" + decodeFilter(rule.group(2)))
            .replace("<Name>Suffix<", "<Name>suffix<")
            .getBytes(UTF_8);
    ProxyResponse response =
        next.sendRequest(
            new ProxyRequest("s3", "PUT", proxyRequest.target(), proxyRequest.headers(), plain));
    if (response.status() == 200) {
      configurationsByBucket.put(proxyRequest.getBucket(), proxyRequest.getBodyText());
    }
    return response;
  }

  private static String decodeFilter(String filter) {
    return filter.matches(".*[= ].*") ? "matches-nothing" : URLDecoder.decode(filter, UTF_8);
  }

  private static boolean hasOverlappingRules(String configuration) {
    List<String> prefixes =
        ENTRY
            .matcher(configuration)
            .results()
            .filter(entry -> entry.group().contains("s3:ObjectCreated:"))
            .map(entry -> PREFIX.matcher(entry.group()))
            .map(prefix -> prefix.find() ? prefix.group(2) : "")
            .sorted()
            .toList();
    return IntStream.range(1, prefixes.size())
        .anyMatch(i -> prefixes.get(i).startsWith(prefixes.get(i - 1)));
  }
}
