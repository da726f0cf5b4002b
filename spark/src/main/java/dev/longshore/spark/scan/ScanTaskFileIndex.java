package dev.longshore.spark.scan;

import dev.longshore.format.scan.FileSplit;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.spark.shim.ExpressionInternals;
import dev.longshore.spark.shim.PortableFileIndex;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.sources.Filter;

/** Presents each scan task to Spark as one synthetic file. */
final class ScanTaskFileIndex extends PortableFileIndex {
  static final String ASSIGNMENT_KEY = "assignment";

  /** Spark gives a reader filters on nested fields only if it is one of Spark's own. */
  static final String FILTERS_KEY = "filters";

  private final FileScan scan;

  ScanTaskFileIndex(FileScan scan) {
    this.scan = scan;
  }

  @Override
  protected List<FileStatusWithMetadata> selectFiles(List<Expression> filters) {
    // At any smaller length, Spark would put several scan tasks into one task.
    long length = scan.getMaxTaskBytes();
    Filter[] sourceFilters =
        filters.stream()
            .flatMap(filter -> ExpressionInternals.toSourceFilter(filter).stream())
            .toArray(Filter[]::new);
    return scan.getAssignments(filters).stream()
        .map(assignment -> toFileStatus(assignment, sourceFilters, length))
        .toList();
  }

  private static FileStatusWithMetadata toFileStatus(
      TaskAssignment assignment, Filter[] filters, long length) {
    Path path = new Path("cloudfiles", "", "/scan-task-" + assignment.task().index());
    return new FileStatusWithMetadata(
        new FileStatus(length, false, 1, length, 0, path),
        ScalaCollections.<String, Object>toScalaMap(
            Map.of(ASSIGNMENT_KEY, assignment, FILTERS_KEY, filters)));
  }

  @Override
  public String[] inputFiles() {
    return scan.getFiles().stream()
        .map(split -> MetadataField.getInputFileName(scan.getBaseDirectory(), split.file()))
        .toArray(String[]::new);
  }

  @Override
  public long sizeInBytes() {
    return scan.getFiles().stream().mapToLong(FileSplit::getLength).sum();
  }

  @Override
  public String toString() {
    return "ScanTaskFileIndex(" + scan.getBaseDirectory() + ")";
  }
}
