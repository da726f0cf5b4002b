package dev.longshore.spark;

import static dev.longshore.format.shim.SparkCloudFilesException.callConvertingError;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.store.Location;
import dev.longshore.format.shim.SparkCloudFilesException;
import dev.longshore.spark.source.NotificationResourceRelation;
import dev.longshore.spark.source.NotificationResourceService;
import dev.longshore.spark.source.SourceConfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Sets up, lists and removes the cloud resources that publish file notifications. */
public abstract sealed class CloudFilesResourceManager
    permits CloudFilesAWSResourceManager,
        CloudFilesAzureResourceManager,
        CloudFilesGCPResourceManager {
  private final SourceConfig config;
  private final Location accountRoot;
  private final List<String> standardDetailColumns;

  CloudFilesResourceManager(
      Map<String, String> options, String scheme, List<String> standardDetailColumns) {
    this.config = SourceConfig.of(SparkSession.active(), options);
    this.accountRoot = new Location(scheme, "", "");
    this.standardDetailColumns = standardDetailColumns;
  }

  /**
   * Creates the resources for the path, with the suffix as their stream id.
   *
   * @return the value for a stream's {@code queueUrl}, {@code queueName} or {@code subscription}
   */
  public String setUpNotificationServices(String suffix) {
    if (suffix.isBlank()) {
      throw SparkCloudFilesException.from(
          new CloudFilesException(
              ErrorCode.CF_RESOURCE_SUFFIX_EMPTY,
              "Specify a non-blank suffix for the resource names."));
    }
    return callConvertingError(
        () -> NotificationResourceService.ofLoadPath(config).createResources(suffix).queue());
  }

  /** A row for each stream that has resources for the path or below it. */
  public Dataset<Row> listNotificationServices() {
    return toDataFrame(callConvertingError(() -> createSearchService().listResources()));
  }

  /** Removes the resources of one stream id from the list, and returns them. */
  public Dataset<Row> tearDownNotificationServices(String streamId) {
    return toDataFrame(callConvertingError(() -> createSearchService().deleteResources(streamId)));
  }

  /** Without a path, the search covers the whole region, account or project. */
  private NotificationResourceService createSearchService() {
    return config.options().asMap().containsKey("path")
        ? NotificationResourceService.ofLoadPath(config)
        : new NotificationResourceService(config, accountRoot);
  }

  private Dataset<Row> toDataFrame(List<Provisioner.Resources> resources) {
    SparkSession spark = config.spark();
    return spark.baseRelationToDataFrame(
        new NotificationResourceRelation(spark, resources, standardDetailColumns));
  }

  /** Takes {@code path} and the cloud's {@code cloudFiles.} options. */
  public static final class Builder<M extends CloudFilesResourceManager> {
    private final Map<String, String> options = new HashMap<>();
    private final Function<Map<String, String>, M> constructor;

    Builder(Function<Map<String, String>, M> constructor) {
      this.constructor = constructor;
    }

    public Builder<M> option(String key, String value) {
      options.put(key, value);
      return this;
    }

    public M create() {
      return callConvertingError(() -> constructor.apply(options));
    }
  }
}
