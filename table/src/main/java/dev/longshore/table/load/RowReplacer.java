package dev.longshore.table.load;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.SourceFileException;
import dev.longshore.core.store.Location;
import dev.longshore.table.audit.PathColumn;
import dev.longshore.table.audit.RowCounter;
import dev.longshore.table.audit.RowRemover;
import dev.longshore.table.commit.FileRewrite;
import dev.longshore.table.commit.Table;
import dev.longshore.table.commit.TableSnapshot;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** Removes the earlier rows of the files that a batch loads again. */
record RowReplacer(Table table, LoadSource source) {
  /** Throws unless rows can be found by their file, and removed. */
  void validateTable(Provenance provenance) throws IOException {
    if (provenance == Provenance.NONE) {
      throw new CloudFilesException(
          ErrorCode.CF_REPLACE_NOT_POSSIBLE,
          "Replacing a file's rows requires the column %s, which is not written to %s. Use --on-change append or ignore, or load into a new table."
              .formatted(Provenance.FILE_COLUMN, table.getLocation()));
    }
    table.checkRewritable();
  }

  /** Writes the affected data files again without the rows of {@code sourceFiles}. */
  List<FileRewrite> rewriteWithout(
      Set<Location> sourceFiles, Location dataDirectory, WriteAttempt attempt) throws IOException {
    TableSnapshot snapshot = table.readSnapshot().orElse(null);
    if (snapshot == null) {
      return List.of();
    }
    PathColumn column =
        PathColumn.findColumn(snapshot.getFields(), Provenance.FILE_COLUMN)
            .orElseThrow(() -> createUnknownRowsError(sourceFiles.iterator().next()));
    Configuration hadoop = source.getFileIo().getHadoopConfiguration();
    RowRemover.Removal removal =
        new RowRemover(dataDirectory, hadoop, source.getTaskRunner())
            .rewriteWithout(
                snapshot, column, sourceFiles, attempt.createTaskMarker(source.getStoreFactory()));
    Optional<Location> withoutRows =
        sourceFiles.stream()
            .filter(file -> removal.removedRowCounts().getOrDefault(file, 0L) == 0)
            .findFirst();
    if (withoutRows.isPresent()
        && RowCounter.countRows(snapshot, column, hadoop).unattributedRowCount() > 0) {
      throw createUnknownRowsError(withoutRows.get());
    }
    return removal.rewrites();
  }

  private SourceFileException createUnknownRowsError(Location file) {
    return new SourceFileException(
        ErrorCode.CF_REPLACE_NOT_POSSIBLE,
        ("Cannot replace the rows of %s: no row has it in %s, and some rows have no value there, so they may be its earlier ones."
                + " Set that column in those rows, or `longshore skip` the file.")
            .formatted(file, Provenance.FILE_COLUMN),
        file.toString());
  }
}
