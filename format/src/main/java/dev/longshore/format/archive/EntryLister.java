package dev.longshore.format.archive;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.Clock;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.ArchiveType;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.FileInput;
import dev.longshore.format.input.Compression;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.format.scan.SplitInput;
import dev.longshore.format.scan.SplitOpener;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists the first entries of an archive, so that a format can be detected from their names. */
public final class EntryLister {
  private static final Logger LOG = LoggerFactory.getLogger(EntryLister.class);
  private static final int MAX_ENTRIES = 1000;

  /** Reaching a tar's next entry means reading the current one. */
  private static final long MAX_SKIPPED_BYTES = 32L << 20;

  private EntryLister() {}

  /** Returns the paths of selected entries. Corruption only ends the list; the read reports it. */
  public static List<String> listFirstEntries(FileStore store, FileInfo archive, Options options)
      throws IOException {
    SplitOpener opener =
        new SplitOpener(store, new Compression(new Configuration(false)), 0, Clock.SYSTEM);
    List<String> paths = new ArrayList<>();
    try (SplitInput input = opener.openSplit(FileSplit.ofWholeFile(0, archive), 0);
        EntryCursor entries = new EntryCursor(input, options)) {
      boolean isZip = ArchiveType.findByName(archive.key()).orElseThrow() == ArchiveType.ZIP;
      long byteCount = 0;
      FileInput entry;
      while (paths.size() < MAX_ENTRIES
          && byteCount < MAX_SKIPPED_BYTES
          && (entry = entries.nextFile()) != null) {
        paths.add(requireNonNull(entries.getPath()));
        byteCount += isZip ? 0 : entry.file().size();
      }
    } catch (CorruptFileException e) {
      LOG.warn("Cannot list all of {}: {}", store.getLocation(archive.key()), e.getMessage());
    }
    return paths;
  }
}
