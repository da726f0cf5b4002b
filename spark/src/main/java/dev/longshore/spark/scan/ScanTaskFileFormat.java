package dev.longshore.spark.scan;

import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.spark.shim.PortableFileFormat;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Function1;

/** Makes Spark's file scan execute scan tasks. */
final class ScanTaskFileFormat extends PortableFileFormat implements DataSourceRegister {
  private final FileScan scan;

  ScanTaskFileFormat(FileScan scan) {
    this.scan = scan;
  }

  ScanContext getContext() {
    return scan.getContext();
  }

  @Override
  protected List<StructField> getMetadataFields() {
    return MetadataField.getStructFields();
  }

  @Override
  public boolean supportBatch(SparkSession spark, StructType required) {
    return scan.prefersColumnarOutput(required);
  }

  @Override
  protected Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> createReader(
      StructType required, List<Filter> filters, boolean isColumnar) {
    return ScalaCollections.toScalaFunction(
        scan.createReaderFactory(required, filters, isColumnar));
  }

  /** Spark puts this name in the plan, and in the scope of the scan's RDD. */
  @Override
  public String shortName() {
    return scan.getName();
  }

  @Override
  public String toString() {
    return scan.getName();
  }
}
