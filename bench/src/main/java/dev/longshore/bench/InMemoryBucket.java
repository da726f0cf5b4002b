package dev.longshore.bench;

import java.time.Instant;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

/** The objects of one loopback bucket, and its request counts. Thread-safe. */
final class InMemoryBucket {
  private static final int MAX_PAGE_SIZE = 1000;
  static final Instant MODIFIED = Instant.parse("2026-01-01T00:00:00Z");

  final String name;
  final AtomicLong listRequestCount = new AtomicLong();
  final AtomicLong readRequestCount = new AtomicLong();

  /** Maps each key to the id from which the object's JSON record is generated. */
  private final NavigableMap<String, Integer> objects = new ConcurrentSkipListMap<>();

  InMemoryBucket(String name) {
    this.name = name;
  }

  /** Keys are sequential under one prefix, which is the layout that Spark lists fastest. */
  static String formatKey(int id) {
    return "in/part-" + Integer.toString(100_000_000 + id).substring(1) + ".json";
  }

  String getPath() {
    return "s3a://" + name + "/in/";
  }

  void putObject(String key, int id) {
    objects.put(key, id);
  }

  Optional<Integer> findObjectId(String key) {
    return Optional.ofNullable(objects.get(key));
  }

  static String computeETag(int id) {
    SplittableRandom random = new SplittableRandom(id);
    return HexFormat.of().toHexDigits(random.nextLong())
        + HexFormat.of().toHexDigits(random.nextLong());
  }

  /** Returns the response body of ListObjectsV2. No key needs escaping. */
  String listObjects(Map<String, String> query) {
    String prefix = query.getOrDefault("prefix", "");
    String after = query.getOrDefault("continuation-token", query.getOrDefault("start-after", ""));
    int pageSize =
        Math.min(
            MAX_PAGE_SIZE, Integer.parseInt(query.getOrDefault("max-keys", "" + MAX_PAGE_SIZE)));
    StringBuilder response = new StringBuilder(250 * pageSize).append("<ListBucketResult>");
    String modified = MODIFIED.toString();
    int count = 0;
    Iterator<Map.Entry<String, Integer>> remaining = iterateAfter(prefix, after);
    for (; count < pageSize && remaining.hasNext(); count++) {
      Map.Entry<String, Integer> object = remaining.next();
      after = object.getKey();
      int slash =
          query.getOrDefault("delimiter", "").isEmpty() ? -1 : after.indexOf('/', prefix.length());
      if (slash < 0) {
        response
            .append("<Contents><Key>")
            .append(after)
            .append("</Key><LastModified>")
            .append(modified)
            .append("</LastModified><ETag>&quot;")
            .append(computeETag(object.getValue()))
            .append("&quot;</ETag><Size>")
            .append(InputGenerator.formatReading(object.getValue()).length())
            .append("</Size><StorageClass>STANDARD</StorageClass></Contents>");
      } else {
        response
            .append("<CommonPrefixes><Prefix>")
            .append(after, 0, slash + 1)
            .append("</Prefix></CommonPrefixes>");
        after = after.substring(0, slash + 1) + '~';
        remaining = iterateAfter(prefix, after);
      }
    }
    if (remaining.hasNext()) {
      response.append("<NextContinuationToken>").append(after).append("</NextContinuationToken>");
    }
    return response
        + "<KeyCount>%d</KeyCount><IsTruncated>%b</IsTruncated></ListBucketResult>"
            .formatted(count, remaining.hasNext());
  }

  private Iterator<Map.Entry<String, Integer>> iterateAfter(String prefix, String key) {
    String end = prefix + Character.MAX_VALUE;
    if (key.compareTo(end) >= 0) {
      return Collections.emptyIterator();
    }
    boolean isInside = key.compareTo(prefix) >= 0;
    return objects.subMap(isInside ? key : prefix, !isInside, end, false).entrySet().iterator();
  }
}
