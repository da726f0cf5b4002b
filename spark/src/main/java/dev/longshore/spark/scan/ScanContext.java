package dev.longshore.spark.scan;

import dev.longshore.core.Futures;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.format.Format;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.format.schema.ResolvedSchema;
import dev.longshore.format.schema.SourceFileIo;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.sources.BaseRelation;

/** The state shared by every scan of one {@code load()}. */
public record ScanContext(
    SparkSession spark, Location base, SourceFileIo fileIo, Format format, ResolvedSchema schema) {
  /** Returns empty for a relation of another source. */
  public static Optional<ScanContext> findForRelation(BaseRelation relation) {
    return relation instanceof HadoopFsRelation files
            && files.fileFormat() instanceof ScanTaskFileFormat scan
        ? Optional.of(scan.getContext())
        : Optional.empty();
  }

  /** Returns the scan's name in query plans. */
  public String getScanName() {
    return "CloudFiles[" + base + "]";
  }

  /** A relation over these files. A query's filters prune them. */
  public BaseRelation createBatchRelation(List<FileInfo> allFiles) {
    List<FileSplit> splits =
        IntStream.range(0, allFiles.size())
            .mapToObj(i -> FileSplit.ofWholeFile(i, allFiles.get(i)))
            .toList();
    return new FileScan(this, () -> splits, null).toRelation();
  }

  /** A relation over one micro-batch. Its files are requested only if it runs. */
  public BaseRelation createMicroBatchRelation(
      Futures.IoSupplier<List<FileSplit>> batch, TaskResultCollector results) {
    return new FileScan(this, batch, results).toRelation();
  }
}
