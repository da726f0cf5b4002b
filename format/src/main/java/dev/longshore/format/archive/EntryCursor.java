package dev.longshore.format.archive;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.filter.ArchiveEntryFilter;
import dev.longshore.core.options.Options;
import dev.longshore.format.ArchiveType;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.FileInput;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Iterates over the selected, non-empty files in an archive and in the archives nested in it. */
final class EntryCursor implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(EntryCursor.class);

  /** The start of every name after {@code tar -cf a.tar .}, and of absolute names. */
  private static final Pattern ROOT_PREFIX = Pattern.compile("^(?:\\.?/)++");

  /** An open archive. {@code prefix} precedes the names of its entries in their paths. */
  private record Level(FileInput input, ArchiveReader reader, String prefix) implements Closeable {
    @Override
    public void close() throws IOException {
      IOUtils.close(reader, input instanceof EntryInput nested ? nested : null);
    }
  }

  private final ArchiveEntryFilter filter;
  private final ArchiveBudget budget;
  private final Deque<Level> levels = new ArrayDeque<>();
  private @Nullable EntryInput current;
  private @Nullable String path;

  /** Opens {@code archive}, whose name must have an {@link ArchiveType}. */
  EntryCursor(FileInput archive, Options options) throws IOException {
    this.filter = new ArchiveEntryFilter(options);
    this.budget = new ArchiveBudget(archive, options);
    openLevel(archive, ArchiveType.findByName(archive.file().key()).orElseThrow(), "");
  }

  /** Returns the next file, which is valid until the next call, or null after the last. */
  @Nullable FileInput nextFile() throws IOException {
    closeCurrent();
    while (current == null && !levels.isEmpty()) {
      Level level = levels.element();
      ArchiveReader.Entry entry = level.reader().nextEntry();
      if (entry == null) {
        levels.pop().close();
      } else {
        visitEntry(level, entry);
      }
    }
    return current;
  }

  /** The path of the current file within the outermost archive; null if there is none. */
  @Nullable String getPath() {
    return path;
  }

  /** Adds the name of the current entry to a failure in reading it. */
  CorruptFileException describeFailure(CorruptFileException failure) {
    return new CorruptFileException(
        "in its entry %s, %s".formatted(requireNonNull(path), failure.getMessage()), failure);
  }

  @Override
  public void close() throws IOException {
    Closeable[] openLevels = levels.toArray(Closeable[]::new);
    levels.clear();
    try {
      closeCurrent();
    } finally {
      IOUtils.close(openLevels);
    }
  }

  private void visitEntry(Level level, ArchiveReader.Entry entry) throws IOException {
    String name = ROOT_PREFIX.matcher(entry.name()).replaceFirst("");
    String entryPath = level.prefix() + name;
    Optional<ArchiveType> nestedType = ArchiveType.findByName(name);
    if (filter.isHidden(name) || (nestedType.isEmpty() && !filter.matchesGlob(entryPath))) {
      return;
    } else if (entry.kind() == ArchiveReader.EntryKind.LINK) {
      LOG.warn("Skipped the link {} in {}", name, level.input().location());
    } else if (entry.kind() == ArchiveReader.EntryKind.FILE && entry.size() > 0) {
      current = new EntryInput(level.input(), entry, name, budget);
      path = entryPath;
      if (nestedType.isPresent()) {
        openNestedLevel(current, nestedType.get(), entryPath);
      }
    }
  }

  private void openNestedLevel(EntryInput input, ArchiveType type, String entryPath)
      throws IOException {
    try {
      openLevel(input, type, entryPath + ArchiveType.ENTRY_SEPARATOR);
    } catch (CorruptFileException e) {
      throw describeFailure(e);
    }
    current = null;
    path = null;
  }

  private void openLevel(FileInput input, ArchiveType type, String prefix) throws IOException {
    budget.checkDepth(levels.size() + 1);
    ArchiveReader reader =
        type == ArchiveType.ZIP ? new ZipReader(input, budget) : new TarReader(input, budget);
    levels.push(new Level(input, reader, prefix));
  }

  private void closeCurrent() throws IOException {
    EntryInput open = current;
    current = null;
    path = null;
    IOUtils.close(open);
  }
}
