package dev.longshore.spark;

import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.shim.SparkCloudFilesException;
import dev.longshore.format.shim.SparkVersion;
import dev.longshore.spark.scan.MetadataField;
import dev.longshore.spark.shim.PortableFileFormat;
import dev.longshore.spark.source.CloudFilesSource;
import dev.longshore.spark.source.ResolvedSource;
import dev.longshore.spark.source.ResolvedSourceCache;
import dev.longshore.spark.source.SourceConfig;
import dev.longshore.spark.source.SourceResolver;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.execution.streaming.Source;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.sources.SchemaRelationProvider;
import org.apache.spark.sql.sources.StreamSourceProvider;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;
import scala.collection.immutable.Map;

/**
 * {@code format("cloudFiles")}, for {@code readStream} and {@code read}.
 *
 * <p>{@code load()} resolves the schema ({@link SourceResolver}). A stream then gets batches of
 * files from its ledger ({@link CloudFilesSource}), a batch read lists them once, and both read
 * them through the same scan. This is a {@code FileFormat} only because Spark offers {@code
 * _metadata} on no other kind of streaming source.
 */
public final class CloudFilesProvider extends PortableFileFormat
    implements DataSourceRegister,
        StreamSourceProvider,
        RelationProvider,
        SchemaRelationProvider,
        CreatableRelationProvider {

  @Override
  public String shortName() {
    return "cloudFiles";
  }

  @Override
  public Tuple2<String, StructType> sourceSchema(
      SQLContext sql, scala.Option<StructType> declared, String name, Map<String, String> options) {
    return new Tuple2<>(
        shortName(),
        ResolvedSourceCache.resolveSchema(options, () -> resolveStream(sql, declared, options)));
  }

  @Override
  public Source createSource(
      SQLContext sql,
      String sourceDirectory,
      scala.Option<StructType> declared,
      String name,
      Map<String, String> options) {
    return new CloudFilesSource(
        ResolvedSourceCache.findByOptions(options)
            .orElseGet(() -> resolveStream(sql, declared, options)),
        sourceDirectory);
  }

  private static ResolvedSource resolveStream(
      SQLContext sql, scala.Option<StructType> declared, Map<String, String> options) {
    return callResolver(
        sql,
        options,
        resolver -> resolver.resolveStream(ScalaCollections.toOptional(declared).orElse(null)));
  }

  @Override
  public BaseRelation createRelation(SQLContext sql, Map<String, String> options) {
    return callResolver(sql, options, resolver -> resolver.resolveBatch(null));
  }

  @Override
  public BaseRelation createRelation(
      SQLContext sql, Map<String, String> options, StructType declared) {
    return callResolver(sql, options, resolver -> resolver.resolveBatch(declared));
  }

  /** Fails here, because overwriting through a {@code FileFormat} first empties the directory. */
  @Override
  public BaseRelation createRelation(
      SQLContext sql, SaveMode mode, Map<String, String> options, Dataset<Row> rows) {
    throw createWriteNotSupportedError();
  }

  private static <T> T callResolver(
      SQLContext sql, Map<String, String> options, Function<SourceResolver, T> call) {
    SparkVersion.CURRENT.requireSupported();
    return SparkCloudFilesException.callConvertingError(() ->
        call.apply(
            new SourceResolver(
                SourceConfig.of(sql.sparkSession(), ScalaCollections.toOriginalCaseMap(options)))));
  }

  @Override
  protected List<StructField> getMetadataFields() {
    return MetadataField.getStructFields();
  }

  @Override
  public String toString() {
    return shortName();
  }
}
