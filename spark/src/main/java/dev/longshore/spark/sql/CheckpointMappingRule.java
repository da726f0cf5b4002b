package dev.longshore.spark.sql;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Keys;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.shim.Spark4Only;
import dev.longshore.format.shim.SparkCloudFilesException;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import dev.longshore.spark.shim.CaseClasses;
import dev.longshore.spark.shim.NodeRule;
import dev.longshore.spark.shim.SinkInternals;
import java.net.URI;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.WriteToStreamStatement;

/** Applies the prefix map to {@code checkpointLocation}, which Spark resolves, not the source. */
@Spark4Only
final class CheckpointMappingRule extends NodeRule {

  private final SparkSession spark;

  CheckpointMappingRule(SparkSession spark) {
    super(WriteToStreamStatement.class.getSimpleName());
    this.spark = spark;
  }

  @Override
  protected LogicalPlan rewriteNode(LogicalPlan node) {
    WriteToStreamStatement write = (WriteToStreamStatement) node;
    HadoopFileStoreFactory stores =
        new HadoopFileStoreFactory(spark.sessionState().newHadoopConf(), Options.NONE);
    validateSinkMapping(write, stores);
    return ScalaCollections.toOptional(write.userSpecifiedCheckpointLocation())
        .or(() -> getDefaultCheckpointLocation(write))
        .filter(path -> stores.findMappedPath(path).isPresent())
        // With its scheme, the result is never mapped again.
        .map(path -> scala.Option.apply(stores.resolveLocation(path).toString()))
        .map(mapped -> CaseClasses.copyWithFieldAt(write, getCheckpointFieldIndex(write), mapped))
        .orElse(node);
  }

  /** The position differs between Spark versions. */
  private static int getCheckpointFieldIndex(WriteToStreamStatement write) {
    return IntStream.range(0, write.productArity())
        .filter(index -> write.productElementName(index).equals("userSpecifiedCheckpointLocation"))
        .findFirst()
        .orElseThrow();
  }

  /** A sink is created before any rule runs, and would write the table to the executors' disks. */
  private static void validateSinkMapping(
      WriteToStreamStatement write, HadoopFileStoreFactory stores) {
    String path =
        SinkInternals.findPath(write.sink())
            .map(Path::toUri)
            .filter(uri -> uri.getScheme() == null || uri.getScheme().equals("file"))
            .map(URI::getPath)
            .orElse(null);
    if (path != null && stores.findNonRecursiveMapping(path).isPresent()) {
      throw SparkCloudFilesException.from(
          new CloudFilesException(
              ErrorCode.CF_UNMAPPED_PATH,
              "The prefix map cannot be applied to a sink's path, %s. Write to %s, or to a table."
                  .formatted(path, stores.resolveLocation(path))));
    }
  }

  private Optional<String> getDefaultCheckpointLocation(WriteToStreamStatement write) {
    String name =
        ScalaCollections.toOptional(write.userSpecifiedName())
            .orElseGet(() -> UUID.randomUUID().toString());
    return ScalaCollections.toOptional(
            spark.conf().getOption("spark.sql.streaming.checkpointLocation"))
        .map(root -> Keys.toDirectoryKey(root) + name);
  }
}
