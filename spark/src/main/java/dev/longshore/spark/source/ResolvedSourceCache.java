package dev.longshore.spark.source;

import dev.longshore.core.options.Options;
import dev.longshore.format.shim.ScalaCollections;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Map;

/**
 * Keeps the result of a {@code load()} until its query starts. Spark passes neither the resolved
 * schema nor the provider instance to {@code createSource}, and the stored schema may have evolved
 * in between. Entries are weakly keyed by the identity of objects in the plan.
 */
public final class ResolvedSourceCache {
  private static final String CACHE_KEY_OPTION = "longshore.load";
  private static final List<CacheEntry> ENTRIES = new ArrayList<>();

  private record CacheEntry(WeakReference<Object> key, ResolvedSource resolvedSource) {}

  private ResolvedSourceCache() {}

  /** Returns the schema for this instance of the options, resolving it at most once. */
  public static StructType resolveSchema(
      Map<String, String> options, Supplier<ResolvedSource> resolve) {
    ResolvedSource resolvedSource =
        findCacheKey(options).flatMap(ResolvedSourceCache::findByIdentity).orElseGet(resolve);
    StructType schema =
        new StructType(resolvedSource.scanContext().schema().getFullSchema().fields());
    putEntry(options, resolvedSource);
    putEntry(schema, resolvedSource);
    return schema;
  }

  /** Takes a result of {@link #resolveSchema}. */
  static Optional<ResolvedSource> findBySchema(StructType schema) {
    return findByIdentity(schema);
  }

  public static Optional<ResolvedSource> findByOptions(Map<String, String> options) {
    return findByIdentity(options)
        .or(() -> findCacheKey(options).flatMap(ResolvedSourceCache::findByIdentity));
  }

  /**
   * Returns replacement options for a plan, which map to the same entry but contain no secret.
   *
   * @param schema as {@link #resolveSchema} returned it
   * @return empty if the options contain no secret or belong to another source
   */
  public static Optional<Map<String, String>> redactOptions(
      Map<String, String> options, StructType schema) {
    Options provided = Options.of(ScalaCollections.toOriginalCaseMap(options));
    Options redacted = provided.withoutSecrets();
    return findByIdentity(schema)
        .filter(resolvedSource -> redacted.asMap().size() < provided.asMap().size())
        .map(resolvedSource -> {
          String cacheKey = UUID.randomUUID().toString();
          putEntry(cacheKey, resolvedSource);
          return ScalaCollections.toScalaMap(redacted.with(CACHE_KEY_OPTION, cacheKey).asMap());
        });
  }

  private static Optional<String> findCacheKey(Map<String, String> options) {
    return ScalaCollections.toOptional(options.get(CACHE_KEY_OPTION));
  }

  private static synchronized void putEntry(Object key, ResolvedSource resolvedSource) {
    ENTRIES.removeIf(entry -> entry.key().get() == null);
    ENTRIES.add(0, new CacheEntry(new WeakReference<>(key), resolvedSource));
  }

  @SuppressWarnings("ReferenceEquality") // Equal options can belong to different loads.
  private static synchronized Optional<ResolvedSource> findByIdentity(Object key) {
    return ENTRIES.stream()
        .filter(entry -> entry.key().get() == key)
        .map(CacheEntry::resolvedSource)
        .findFirst();
  }
}
