package dev.longshore.spark.source;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Location;
import dev.longshore.format.SessionDefaults;
import dev.longshore.format.schema.SourceFileIo;
import dev.longshore.format.schema.SourceFileLister;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.shim.SparkVersion;
import dev.longshore.hadoop.FileSystems;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.util.SerializableConfiguration;

/** The user's options with session defaults applied, and their Hadoop configuration. */
public record SourceConfig(SparkSession spark, Options options, Configuration hadoopConf) {

  public static SourceConfig of(SparkSession spark, Map<String, String> provided) {
    Options options = SessionDefaults.resolveOptions(Options.of(provided), spark.conf()::get);
    FileSystems.addS3Schemes(spark.sparkContext().hadoopConfiguration());
    // As with Spark's own readers, options may carry Hadoop settings such as credentials.
    Configuration hadoop =
        spark.sessionState().newHadoopConfWithOptions(ScalaCollections.toScalaMap(provided));
    return new SourceConfig(spark, options, hadoop);
  }

  public HadoopFileStoreFactory getStoreFactory() {
    return new HadoopFileStoreFactory(hadoopConf, options);
  }

  /** Creates file access that tasks can use. Each call broadcasts the Hadoop configuration. */
  public SourceFileIo createFileIo(Location base) {
    Broadcast<SerializableConfiguration> broadcast =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .broadcast(new SerializableConfiguration(hadoopConf));
    return new SourceFileIo(() -> broadcast.value().value(), options, base);
  }

  public SourceFileLister createFileLister() throws IOException {
    return new SourceFileLister(getStoreFactory(), getLoadPath(), options, getTimeZone());
  }

  public String getLoadPath() {
    String path = options.asMap().get("path");
    if (path == null || path.isBlank()) {
      throw new CloudFilesException(
          ErrorCode.CF_SOURCE_DIRECTORY_PATH_REQUIRED,
          "Specify one path, as in load(path). Use a glob such as /in/{a,b} for several directories.");
    }
    return path;
  }

  /**
   * Spark 3.5 resolves a checkpoint before any rule can map it, and would use the driver's disk.
   */
  void validateCheckpointMapping(Location checkpoint) {
    String path = "/" + checkpoint.key();
    Optional<String> target = getStoreFactory().findNonRecursiveMapping(path);
    if (!SparkVersion.CURRENT.isAtLeast(4, 0) && checkpoint.isLocal() && target.isPresent()) {
      throw new CloudFilesException(
          ErrorCode.CF_UNMAPPED_PATH,
          "Spark %s cannot apply the prefix map to the checkpoint %s. Set checkpointLocation to %s."
              .formatted(SparkVersion.CURRENT, path, target.get()));
    }
  }

  ZoneId getTimeZone() {
    return DateTimeUtils.getZoneId(spark.conf().get("spark.sql.session.timeZone"));
  }

  Path getIndexRoot() {
    return SessionDefaults.getIndexRoot(spark.conf()::get);
  }
}
