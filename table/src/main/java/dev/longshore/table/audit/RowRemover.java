package dev.longshore.table.audit;

import dev.longshore.core.Futures;
import dev.longshore.core.store.Location;
import dev.longshore.format.TaskRunner;
import dev.longshore.table.commit.FileRewrite;
import dev.longshore.table.commit.TableFile;
import dev.longshore.table.commit.TableSnapshot;
import dev.longshore.table.write.DataFile;
import dev.longshore.table.write.DataFileOutput;
import dev.longshore.table.write.WriteField;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.util.SerializableConfiguration;

/** Rewrites the data files that hold rows of given source files, without those rows. */
public final class RowRemover {
  /** With more paths, testing each against each file's bounds costs more than it saves. */
  private static final int MAX_PRUNED_PATHS = 100;

  private static final int TASKS_PER_SLOT = 4;

  /**
   * The files to commit.
   *
   * @param removedRowCounts the live rows removed, for each source file that had any
   */
  public record Removal(List<FileRewrite> rewrites, Map<Location, Long> removedRowCounts)
      implements Serializable {}

  private final Location dataDirectory;
  private final Configuration hadoop;
  private final TaskRunner runner;

  public RowRemover(Location dataDirectory, Configuration hadoop, TaskRunner runner) {
    this.dataDirectory = dataDirectory.toDirectory();
    this.hadoop = hadoop;
    this.runner = runner;
  }

  /**
   * Writes copies that also omit the deleted rows, and commits nothing. Each copy is in the
   * directory of its original if that is under the data directory, and otherwise directly in it.
   *
   * @param fileNamePrefix starts the name of each copy
   */
  public Removal rewriteWithout(
      TableSnapshot snapshot, PathColumn column, Set<Location> sourceFiles, String fileNamePrefix)
      throws IOException {
    List<List<String>> spellings = sourceFiles.stream().map(SourcePaths::listSpellings).toList();
    List<LiveFile> candidates = new ArrayList<>();
    for (TableFile file : snapshot.listFiles()) {
      if (mayContainAny(snapshot, file, column, spellings)) {
        candidates.add(LiveFile.of(snapshot, file));
      }
    }
    Map<String, Location> filesByPath = new HashMap<>();
    sourceFiles.forEach(file -> filesByPath.put(SourcePaths.toCanonicalPath(file), file));
    RewriteTask task =
        new RewriteTask(
            column,
            filesByPath,
            snapshot.getFields(),
            dataDirectory,
            fileNamePrefix,
            new SerializableConfiguration(hadoop));
    int groupSize = Math.max(1, candidates.size() / (TASKS_PER_SLOT * runner.getParallelism()));
    List<List<LiveFile>> groups =
        Futures.partitionList(candidates, groupSize).stream().map(List::copyOf).toList();
    Removal total = new Removal(new ArrayList<>(), new HashMap<>());
    for (Removal removal : runner.runTasks(groups, task)) {
      total.rewrites.addAll(removal.rewrites);
      removal.removedRowCounts.forEach(
          (file, count) -> total.removedRowCounts.merge(file, count, Long::sum));
    }
    return total;
  }

  private static boolean mayContainAny(
      TableSnapshot snapshot, TableFile file, PathColumn column, List<List<String>> spellings) {
    return spellings.size() > MAX_PRUNED_PATHS
        || column.fields().size() > 1
        || spellings.stream()
            .anyMatch(values ->
                values.isEmpty()
                    || values.stream()
                        .anyMatch(value -> snapshot.mayContain(file, column.getName(), value)));
  }

  private record RewriteTask(
      PathColumn column,
      Map<String, Location> filesByPath,
      List<WriteField> fields,
      Location dataDirectory,
      String fileNamePrefix,
      SerializableConfiguration hadoop)
      implements TaskRunner.Task<List<LiveFile>, Removal> {
    @Override
    public Removal run(List<LiveFile> files) throws IOException {
      Removal removal = new Removal(new ArrayList<>(), new HashMap<>());
      for (LiveFile live : files) {
        try (DataFileReader reader = new DataFileReader(live.file().location(), hadoop.value())) {
          BitSet omittedRows = findRemovedRows(live, reader, removal.removedRowCounts);
          if (!omittedRows.isEmpty()) {
            omittedRows.or(live.deletedRows());
            boolean hasRemainingRows = omittedRows.cardinality() < reader.getRowCount();
            removal.rewrites.add(
                new FileRewrite(
                    live.file(),
                    hasRemainingRows ? writeCopy(live.file(), reader, omittedRows) : null));
          }
        } catch (IOException | RuntimeException e) {
          throw live.createReadError(e);
        }
      }
      return removal;
    }

    private BitSet findRemovedRows(
        LiveFile live, DataFileReader reader, Map<Location, Long> removedRowCounts)
        throws IOException {
      BitSet removedRows = new BitSet();
      Map<Binary, Optional<Location>> matches = new HashMap<>();
      PathScanner.scanFile(
          live.file(),
          reader,
          column,
          (path, start, end) -> {
            Optional<Location> sourceFile =
                path == null ? Optional.empty() : matches.computeIfAbsent(path, this::findFile);
            if (sourceFile.isPresent() && live.countLiveRows(start, end) > 0) {
              removedRows.set(start, end);
              removedRowCounts.merge(
                  sourceFile.get(), (long) live.countLiveRows(start, end), Long::sum);
            }
          });
      return removedRows;
    }

    private Optional<Location> findFile(Binary path) {
      return Optional.ofNullable(
          filesByPath.get(SourcePaths.canonicalizeValue(path.toStringUsingUTF8())));
    }

    private DataFile writeCopy(TableFile original, DataFileReader reader, BitSet omittedRows)
        throws IOException {
      Location parent = original.location().getParent();
      String directory =
          dataDirectory.contains(parent)
              ? parent.key().substring(dataDirectory.key().length())
              : "";
      String name = fileNamePrefix + "-copy-" + UUID.randomUUID() + ".parquet";
      DataFileOutput output = new DataFileOutput(dataDirectory, directory + name, hadoop.value());
      try {
        return output.describeFile(
            new RowCopier(reader, omittedRows).writeCopy(output, hadoop.value()),
            fields,
            List.of());
      } catch (IOException | RuntimeException e) {
        output.deleteFile();
        throw e;
      }
    }
  }
}
