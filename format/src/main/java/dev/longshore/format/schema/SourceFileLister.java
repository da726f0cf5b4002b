package dev.longshore.format.schema;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.listing.SourceLister;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists a source without a ledger, for a schema or a batch read. */
public final class SourceFileLister implements SampleFileLister {
  private static final int LAYOUT_SAMPLE_FILE_COUNT = 100;
  private static final Pattern CHECKPOINT_FILE_PATTERN =
      Pattern.compile("/(?:(?:offsets|commits)/\\d+|sources/[^/]+/(?:status\\.json|ledger/.+))$");

  private final FileStoreFactory stores;
  private final String loadPath;
  private final Options options;
  private final ZoneId zone;
  private final List<Location> checkpoints = new ArrayList<>();
  private FileFilter filter;
  private @Nullable List<FileInfo> all;

  public SourceFileLister(FileStoreFactory stores, String loadPath, Options options, ZoneId zone)
      throws IOException {
    this.stores = stores;
    this.loadPath = loadPath;
    this.options = options;
    this.zone = zone;
    this.filter = createFilter();
  }

  private FileFilter createFilter() throws IOException {
    return FileFilter.of(stores, loadPath, options, zone, checkpoints);
  }

  public Location getBaseDirectory() {
    return filter.getBase();
  }

  /** Lists once, so that a batch read's schema and rows come from the same files. */
  public List<FileInfo> listAllFiles() throws IOException {
    if (all == null) {
      all = listOutsideCheckpoints(() -> SourceLister.listAllFiles(filter));
    }
    return all;
  }

  /** Distinguishes a nonexistent path from an empty directory. */
  public void checkSourceExists() throws IOException {
    if (listAllFiles().isEmpty() && !filter.sourceExists()) {
      throw new CloudFilesException(
          ErrorCode.CF_PATH_DOES_NOT_EXIST_FOR_READ_FILES,
          "Cannot read %s: it does not exist. Check the path.".formatted(filter.getLoadPath()));
    }
  }

  @Override
  public List<FileInfo> listNewestFiles(int maxFiles, long maxBytes) throws IOException {
    return all != null
        ? all
        : listOutsideCheckpoints(() -> SourceLister.sampleFiles(filter, maxFiles, maxBytes));
  }

  @Override
  public List<FileInfo> listLayoutSample() throws IOException {
    return all != null ? all : listOutsideCheckpoints(this::listFirstFiles);
  }

  private List<FileInfo> listFirstFiles() throws IOException {
    Queue<FileInfo> found = new LinkedBlockingQueue<>();
    SourceLister.visitFiles(
        filter,
        files -> {
          files.stream().filter(file -> file.size() > 0).forEach(found::add);
          return found.size() < LAYOUT_SAMPLE_FILE_COUNT;
        });
    return List.copyOf(found);
  }

  /** {@code load()} has no checkpoint path, so a nested checkpoint is detected by its layout. */
  private List<FileInfo> listOutsideCheckpoints(Futures.IoSupplier<List<FileInfo>> listing)
      throws IOException {
    while (true) {
      List<FileInfo> files = listing.get();
      int checkpointCount = checkpoints.size();
      for (Location directory : findCheckpointCandidates(files)) {
        if (!checkpoints.contains(directory)
            && filter.getStore().statFile(directory.resolve("metadata").key()).isPresent()) {
          checkpoints.add(directory);
        }
      }
      if (checkpoints.size() == checkpointCount) {
        return files;
      }
      filter = createFilter();
    }
  }

  private Set<Location> findCheckpointCandidates(List<FileInfo> files) {
    Set<Location> directories = new HashSet<>();
    Matcher matcher = CHECKPOINT_FILE_PATTERN.matcher("");
    for (FileInfo file : files) {
      String key = file.key();
      // The pattern is much slower than these searches.
      boolean mayMatch =
          key.contains("/offsets/") || key.contains("/commits/") || key.contains("/sources/");
      if (mayMatch && matcher.reset(key).find()) {
        directories.add(getBaseDirectory().withKey(key.substring(0, matcher.start() + 1)));
      }
    }
    return directories;
  }
}
