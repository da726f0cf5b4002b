package dev.longshore.spark.shim;

import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.ScalaCollections;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.StructType;
import scala.collection.Seq;

/** An unpartitioned {@link FileIndex} with the method signatures of both Scala versions. */
public abstract class PortableFileIndex implements FileIndex, Scala212.Index {
  private static final DynamicMethod NEW_DIRECTORY =
      DynamicMethod.ofConstructor(
          PartitionDirectory.class.getName(),
          InternalRow.class,
          scala.collection.immutable.List.class);

  /** Returns the files to scan. Spark applies {@code filters} to the rows again. */
  protected abstract List<FileStatusWithMetadata> selectFiles(List<Expression> filters);

  /** Empty, because {@code INSERT OVERWRITE} deletes a root path before the write is rejected. */
  @Override
  public final scala.collection.immutable.Seq<Path> rootPaths() {
    return ScalaCollections.toScalaList(List.of());
  }

  @Override
  public final scala.collection.immutable.Seq<PartitionDirectory> listFiles(
      scala.collection.immutable.Seq<Expression> partitionFilters,
      scala.collection.immutable.Seq<Expression> dataFilters) {
    return listPartitionDirectories(dataFilters);
  }

  /** The overload that Spark on Scala 2.12 calls. */
  public final Seq<PartitionDirectory> listFiles(
      Seq<Expression> partitionFilters, Seq<Expression> dataFilters) {
    return listPartitionDirectories(dataFilters);
  }

  private scala.collection.immutable.List<PartitionDirectory> listPartitionDirectories(
      Seq<Expression> filters) {
    Object files = ScalaCollections.toScalaList(selectFiles(ScalaCollections.toList(filters)));
    return ScalaCollections.toScalaList(
        List.of(NEW_DIRECTORY.<PartitionDirectory>invokeStatic(InternalRow.empty(), files)));
  }

  @Override
  public final StructType partitionSchema() {
    return new StructType();
  }

  @Override
  public final void refresh() {}
}
