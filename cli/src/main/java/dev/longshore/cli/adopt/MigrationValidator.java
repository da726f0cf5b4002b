package dev.longshore.cli.adopt;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.store.Location;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Validates and counts the old stream's entries before anything is written. */
final class MigrationValidator implements MigrationSource.EntryVisitor {
  private final FileFilter fileFilter;
  private final Set<String> newKeys;
  private final Map<MigrationSource.Stage, Long> counts =
      new EnumMap<>(MigrationSource.Stage.class);
  private @Nullable Location fileOutsideSource;
  private boolean hasFileInSource;

  MigrationValidator(FileFilter fileFilter, SourceListing listing) {
    this.fileFilter = fileFilter;
    newKeys = new HashSet<>(listing.getKeys());
  }

  @Override
  public void visitEntry(MigrationSource.Stage stage, Location file, FileEntry entry) {
    if (!file.getFileSystemUri().equals(fileFilter.getBase().getFileSystemUri())) {
      throw createSourceMismatchError(file);
    } else if (fileFilter.getBase().contains(file)) {
      hasFileInSource = true;
    } else {
      fileOutsideSource = file;
    }
    counts.merge(stage, 1L, Long::sum);
    if (stage != MigrationSource.Stage.DISCOVERED) {
      newKeys.remove(file.key());
    }
  }

  void validateSameSource() {
    if (!hasFileInSource) {
      throw fileOutsideSource == null
          ? new CommandException("The old stream has read no file, so there is nothing to adopt.")
          : createSourceMismatchError(fileOutsideSource);
    }
  }

  private CommandException createSourceMismatchError(Location file) {
    return new CommandException(
        "The old stream read %s, which is not in %s, so files would be read again. Specify the old stream's load path, and map a mount with --conf."
            .formatted(Formatters.formatPath(file), Formatters.formatPath(fileFilter.getBase())));
  }

  long countFiles(MigrationSource.Stage stage) {
    return counts.getOrDefault(stage, 0L);
  }

  /** Returns the number of source files that are in none of the old stream's batches. */
  long countNewFiles() {
    return newKeys.size();
  }
}
