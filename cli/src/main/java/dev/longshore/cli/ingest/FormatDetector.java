package dev.longshore.cli.ingest;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.listing.SourceLister;
import dev.longshore.core.options.ArchiveOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.format.ArchiveType;
import dev.longshore.format.archive.EntryLister;
import dev.longshore.format.registry.FormatRegistry;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Detects a source's format from the extensions of the first files and archive entries. */
final class FormatDetector {
  private static final int MAX_SAMPLE_FILES = 1000;
  private static final int MAX_SAMPLE_ARCHIVES = 10;
  private static final String UNKNOWN = "";
  private static final Set<String> STRUCTURED_FORMATS =
      Set.of("json", "csv", "xml", "parquet", "avro", "orc", "excel");

  private final Location source;
  private final FileStore store;
  private final Options options;

  /** Their entries are listed only if the format has to be detected or validated. */
  private final Queue<FileInfo> archives = new ArrayBlockingQueue<>(MAX_SAMPLE_ARCHIVES);

  /** An example file name for each format. */
  private final SortedMap<String, String> examples = new ConcurrentSkipListMap<>();

  FormatDetector(FileFilter fileFilter, Options options) throws IOException {
    this.options = options;
    store = fileFilter.getStore();
    source = fileFilter.getLoadPath();
    AtomicInteger fileCount = new AtomicInteger();
    SourceLister.visitFiles(
        fileFilter,
        files -> {
          for (FileInfo file : files) {
            if (file.size() > 0) {
              if (ArchiveType.findByName(file.key()).isPresent()) {
                archives.offer(file);
              } else {
                addExample(Keys.getName(file.key()));
              }
              fileCount.incrementAndGet();
            }
          }
          return fileCount.get() < MAX_SAMPLE_FILES;
        });
  }

  boolean hasFiles() {
    return !examples.isEmpty() || !archives.isEmpty();
  }

  /** Returns the format common to all files. Requires {@link #hasFiles}. */
  String detectFormat() throws IOException {
    addArchiveEntries();
    if (examples.isEmpty()) {
      addExample(Keys.getName(archives.element().key()));
    }
    if (examples.size() > 1) {
      throw createMixedFormatError(
          examples.keySet().stream()
              .filter(STRUCTURED_FORMATS::contains)
              .findFirst()
              .orElse("text"));
    } else if (examples.containsKey(UNKNOWN)) {
      throw new CommandException(
          "Cannot detect the format of %s from file names such as %s. Specify --format."
              .formatted(Formatters.formatPath(source), examples.get(UNKNOWN)));
    }
    return examples.firstKey();
  }

  /** Rejects a source with files whose extensions indicate another format. */
  void validateFormat(String requestedFormat) throws IOException {
    String format = requestedFormat.strip().toLowerCase(Locale.ROOT);
    if (!STRUCTURED_FORMATS.contains(format)) {
      return;
    }
    addArchiveEntries();
    if (examples.containsKey(format) && examples.size() > 1) {
      throw createMixedFormatError(format);
    }
    for (Map.Entry<String, String> example : examples.entrySet()) {
      if (STRUCTURED_FORMATS.contains(example.getKey()) && !example.getKey().equals(format)) {
        throw new CommandException(
            "%s contains files such as %s, whose extension does not match format %s. Correct --format, or override with -o pathGlobFilter='*'."
                .formatted(Formatters.formatPath(source), example.getValue(), format));
      }
    }
  }

  private void addArchiveEntries() throws IOException {
    for (FileInfo archive : archives) {
      for (String entry : EntryLister.listFirstEntries(store, archive, options)) {
        addExample(Keys.getName(archive.key()) + ArchiveType.ENTRY_SEPARATOR + entry);
      }
    }
  }

  private void addExample(String name) {
    examples.putIfAbsent(FormatRegistry.findFormatByExtension(name).orElse(UNKNOWN), name);
  }

  private CommandException createMixedFormatError(String suggestedFormat) {
    String exampleName = Objects.requireNonNull(examples.get(suggestedFormat));
    return new CommandException(
        "%s contains several formats, such as %s. Select one, as with -o %s='*%s', or read them all with --format and -o pathGlobFilter='*'."
            .formatted(
                Formatters.formatPath(source),
                String.join(", ", examples.values()),
                exampleName.contains(ArchiveType.ENTRY_SEPARATOR)
                    ? ArchiveOptions.PATH_FILTER
                    : SourceOptions.PATH_GLOB_FILTER,
                exampleName.substring(exampleName.lastIndexOf('.'))));
  }
}
