package dev.longshore.spark;

import java.util.List;
import java.util.Map;

/** Manages bucket notifications and Pub/Sub topics and subscriptions. */
public final class CloudFilesGCPResourceManager extends CloudFilesResourceManager {
  private CloudFilesGCPResourceManager(Map<String, String> options) {
    super(options, "gs", List.of("bucketName", "topic"));
  }

  public static Builder<CloudFilesGCPResourceManager> newManager() {
    return new Builder<>(CloudFilesGCPResourceManager::new);
  }
}
