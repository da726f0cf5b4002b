package dev.longshore.spark;

import java.util.List;
import java.util.Map;

/** Manages Event Grid subscriptions and storage queues. */
public final class CloudFilesAzureResourceManager extends CloudFilesResourceManager {
  private CloudFilesAzureResourceManager(Map<String, String> options) {
    super(options, "abfss", List.of("storageAccount", "container", "eventSubscriptionId"));
  }

  public static Builder<CloudFilesAzureResourceManager> newManager() {
    return new Builder<>(CloudFilesAzureResourceManager::new);
  }
}
