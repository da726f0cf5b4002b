package dev.longshore.spark.shim;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.shim.SparkCloudFilesException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.collection.Seq;

/** A read-only {@link FileFormat} with the method signatures of both Scala versions. */
public abstract class PortableFileFormat implements FileFormat, Scala212.Format {
  /** The fields of {@code _metadata}. */
  protected abstract List<StructField> getMetadataFields();

  /** Creates the task-side reader: of batches if {@code isColumnar}, else of {@code UnsafeRow}s. */
  protected Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> createReader(
      StructType required, List<Filter> filters, boolean isColumnar) {
    throw new UnsupportedOperationException(this + " only declares metadata");
  }

  @Override
  public final scala.collection.immutable.Seq<StructField> metadataSchemaFields() {
    return ScalaCollections.toScalaList(getMetadataFields());
  }

  @Override
  public final Function1<PartitionedFile, scala.collection.Iterator<InternalRow>>
      buildReaderWithPartitionValues(
          SparkSession spark,
          StructType data,
          StructType partitions,
          StructType required,
          scala.collection.immutable.Seq<Filter> filters,
          scala.collection.immutable.Map<String, String> options,
          Configuration hadoop) {
    return createReader(required, ScalaCollections.toList(filters), returnsBatches(options));
  }

  /** The overload that Spark on Scala 2.12 calls. */
  public final Function1<PartitionedFile, scala.collection.Iterator<InternalRow>>
      buildReaderWithPartitionValues(
          SparkSession spark,
          StructType data,
          StructType partitions,
          StructType required,
          Seq<Filter> filters,
          scala.collection.immutable.Map<String, String> options,
          Configuration hadoop) {
    return createReader(required, ScalaCollections.toList(filters), returnsBatches(options));
  }

  private static boolean returnsBatches(scala.collection.immutable.Map<String, String> options) {
    return Boolean.parseBoolean(ScalaCollections.toMap(options).get("returning_batch"));
  }

  @Override
  public final scala.Option<StructType> inferSchema(
      SparkSession spark,
      scala.collection.immutable.Map<String, String> options,
      scala.collection.immutable.Seq<FileStatus> files) {
    return scala.Option.empty();
  }

  /** The overload that Spark on Scala 2.12 calls. */
  public final scala.Option<StructType> inferSchema(
      SparkSession spark,
      scala.collection.immutable.Map<String, String> options,
      Seq<FileStatus> files) {
    return scala.Option.empty();
  }

  @Override
  public final OutputWriterFactory prepareWrite(
      SparkSession spark,
      Job job,
      scala.collection.immutable.Map<String, String> options,
      StructType data) {
    throw createWriteNotSupportedError();
  }

  protected static CloudFilesException createWriteNotSupportedError() {
    return SparkCloudFilesException.from(
        new CloudFilesException(
            ErrorCode.CF_WRITE_NOT_SUPPORTED,
            "Cannot write as cloudFiles, which only reads. Use a format such as delta or parquet."));
  }
}
