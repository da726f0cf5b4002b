package dev.longshore.spark.scan;

import dev.longshore.core.Futures;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.format.scan.ScanTask;
import dev.longshore.format.scan.SplitPlanner;
import dev.longshore.format.schema.ResolvedSchema;
import dev.longshore.format.shim.ScalaCollections;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The driver's side of reading one list of files. */
final class FileScan {
  /** A columnar batch never spans files, so for smaller files rows are cheaper than vectors. */
  private static final long MIN_COLUMNAR_FILE_BYTES = 16L << 10;

  /** Spark's own skipping would drop the rest of a scan task. */
  private static final scala.collection.immutable.Map<String, String> RELATION_OPTIONS =
      ScalaCollections.toScalaMap(
          Map.of("ignoreCorruptFiles", "false", "ignoreMissingFiles", "false"));

  private final ScanContext context;
  private final Futures.IoSupplier<List<FileSplit>> fileSupplier;
  private final @Nullable TaskResultCollector results;
  private final Map<StructType, DecoderFactory> decodersByOutput = new HashMap<>();
  private final Map<List<FileSplit>, List<TaskAssignment>> assignmentsByFiles = new HashMap<>();
  private @Nullable List<FileSplit> files;
  private @Nullable ResolvedSchema schema;

  FileScan(
      ScanContext context,
      Futures.IoSupplier<List<FileSplit>> fileSupplier,
      @Nullable TaskResultCollector results) {
    this.context = context;
    this.fileSupplier = fileSupplier;
    this.results = results;
  }

  BaseRelation toRelation() {
    return new HadoopFsRelation(
        new ScanTaskFileIndex(this),
        new StructType(),
        context.schema().getFullSchema(),
        scala.Option.empty(),
        new ScanTaskFileFormat(this),
        RELATION_OPTIONS,
        context.spark());
  }

  ScanContext getContext() {
    return context;
  }

  String getName() {
    return context.getScanName();
  }

  Location getBaseDirectory() {
    return context.base();
  }

  long getMaxTaskBytes() {
    return context.spark().sessionState().conf().filesMaxPartitionBytes();
  }

  synchronized List<FileSplit> getFiles() {
    if (files == null) {
      files = Futures.callUnchecked(fileSupplier);
    }
    return files;
  }

  private synchronized ResolvedSchema getSchema() {
    if (schema == null) {
      schema = context.schema().resolveForFiles(getFileInfos());
    }
    return schema;
  }

  private List<FileInfo> getFileInfos() {
    return getFiles().stream().map(FileSplit::file).toList();
  }

  /** Scans of the same files in a micro-batch share their tasks, and so read the same versions. */
  synchronized List<TaskAssignment> getAssignments(List<Expression> filters) {
    List<FileSplit> matchingFiles =
        FilePruner.pruneFiles(getFiles(), filters, getSchema().partitions(), getBaseDirectory());
    return results == null
        ? assignTasks(matchingFiles)
        : assignmentsByFiles.computeIfAbsent(matchingFiles, this::assignTasks);
  }

  private List<TaskAssignment> assignTasks(List<FileSplit> splits) {
    String scanId = UUID.randomUUID().toString();
    List<ScanTask> tasks = planTasks(splits);
    if (tasks.isEmpty() && results != null) {
      results.reportEmptyScan(scanId);
    }
    return tasks.stream().map(task -> new TaskAssignment(scanId, tasks.size(), task)).toList();
  }

  private List<ScanTask> planTasks(List<FileSplit> splits) {
    int cores = context.spark().sparkContext().defaultParallelism();
    SplitPlanner.SplitPolicy splitPolicy = getAnyDecoders()::canSplit;
    return Futures.callUnchecked(() -> {
      SplitPlanner planner =
          new SplitPlanner(
              context.fileIo().getSplitOpener(), splitPolicy, cores, getMaxTaskBytes());
      return planner.planTasks(planner.refreshVersions(splits));
    });
  }

  boolean prefersColumnarOutput(StructType required) {
    if (isCanonicalized(required)) {
      return true;
    }
    OutputProjection projection = createProjection(required);
    DecoderFactory decoders = getDecoders(projection);
    // A query on _metadata makes Spark copy each row anyway, which is fastest from vectors.
    boolean isCopiedAnyway =
        Stream.of(required.fieldNames()).anyMatch(name -> MetadataField.ofColumn(name).isPresent());
    return decoders.getOutputKind() != DecoderFactory.OutputKind.ROWS
        && (isCopiedAnyway || !EncodedRowAssembler.isApplicable(decoders, projection))
        && getFiles().stream().mapToLong(FileSplit::getLength).sum()
            >= MIN_COLUMNAR_FILE_BYTES * getFiles().size();
  }

  /**
   * To compare plans, Spark copies them with every column named "none". A copy never runs, but
   * Spark 3.5 requires a columnar scan's copy to be columnar too.
   */
  private boolean isCanonicalized(StructType required) {
    return Collections.frequency(List.of(required.fieldNames()), "none")
        > Collections.frequency(List.of(context.schema().getFullSchema().fieldNames()), "none");
  }

  ScanTaskReaderFactory createReaderFactory(
      StructType required, List<Filter> filters, boolean isColumnar) {
    OutputProjection projection = createProjection(required);
    return new ScanTaskReaderFactory(
        context.fileIo(),
        getDecoders(projection),
        filters,
        projection,
        getSchema().partitions(),
        isColumnar,
        context.schema().isEvolving(),
        Instant.now(),
        results == null ? null : results.getReporter());
  }

  private OutputProjection createProjection(StructType required) {
    return OutputProjection.of(required, getSchema().partitions());
  }

  /** Where a file can be split does not depend on the columns that are read. */
  private DecoderFactory getAnyDecoders() {
    return decodersByOutput.values().stream()
        .findAny()
        .orElseGet(() -> getDecoders(createProjection(context.schema().getFullSchema())));
  }

  private synchronized DecoderFactory getDecoders(OutputProjection projection) {
    return decodersByOutput.computeIfAbsent(
        projection.decoded(),
        output ->
            context
                .format()
                .createDecoderFactory(
                    SparkSettings.from(context.spark()),
                    getSchema().createReadSpec(output, getFileInfos())));
  }
}
