package dev.longshore.core.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.CleanOptions;
import dev.longshore.core.options.FeedOptions;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Option;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.options.TimestampOption;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Decides which files of a store belong to a source. Immutable. */
public final class FileFilter {
  /** The entries of a checkpoint or schema location that is the source's base directory. */
  private static final List<String> CHECKPOINT_ENTRY_NAMES =
      List.of(
          "_schemas/",
          "_notification_resources/",
          "offsets/",
          "commits/",
          "sources/",
          "state/",
          "metadata");

  /** Which temporary names are selected although the user did not ask for them. */
  private enum Extent {
    NO_TEMPORARY_NAMES,
    UNFINISHED_UPLOADS,
    /** All, except in directories such as {@code lost+found}, which often cannot be listed. */
    FEED
  }

  private final FileStore store;
  private final Location loadPath;
  private final PathPattern pattern;
  private final NameFilter nameFilter;
  private final long modifiedAfter;
  private final long modifiedBefore;
  private final List<String> excludedKeys = new ArrayList<>();
  private final List<String> excludedDirectories = new ArrayList<>();
  private final long fingerprint;
  private final Extent extent;

  /**
   * Creates a filter from a load path and the filter options.
   *
   * @param zone applies to timestamp options without a zone, unless {@code timeZone} is set
   * @param exclusions directories that are never part of the source, such as its checkpoint
   */
  public FileFilter(
      FileStore store, Location loadPath, Options options, ZoneId zone, List<Location> exclusions)
      throws IOException {
    this.store = store;
    this.loadPath = loadPath;
    boolean isStrict = options.get(SourceOptions.USE_STRICT_GLOBBER);
    pattern = new PathPattern(store, loadPath.key(), isStrict);
    nameFilter = new NameFilter(pattern, options);
    modifiedAfter =
        findTimestamp(options, SourceOptions.MODIFIED_AFTER, zone).orElse(Long.MIN_VALUE);
    modifiedBefore =
        findTimestamp(options, SourceOptions.MODIFIED_BEFORE, zone).orElse(Long.MAX_VALUE);
    extent = Extent.NO_TEMPORARY_NAMES;
    for (Location exclusion : exclusions) {
      excludeKeys(exclusion);
      excludeLinkTargets(exclusion);
    }
    String settings =
        Arrays.asList(
                loadPath.key(),
                isStrict,
                options.find(SourceOptions.IGNORED_PATH_SEGMENT_REGEX).orElse(null),
                options.find(SourceOptions.PATH_GLOB_FILTER),
                modifiedAfter,
                modifiedBefore,
                excludedKeys)
            .toString();
    fingerprint = UUID.nameUUIDFromBytes(settings.getBytes(UTF_8)).getMostSignificantBits();
  }

  private FileFilter(FileFilter original, Extent extent) {
    store = original.store;
    loadPath = original.loadPath;
    pattern = original.pattern;
    nameFilter = original.nameFilter;
    modifiedAfter = original.modifiedAfter;
    modifiedBefore = original.modifiedBefore;
    excludedKeys.addAll(original.excludedKeys);
    excludedDirectories.addAll(original.excludedDirectories);
    fingerprint = ~original.fingerprint;
    this.extent = extent;
  }

  /** Creates the filter of a read, which excludes every directory that its options write to. */
  public static FileFilter of(
      FileStoreFactory stores,
      String loadPath,
      Options options,
      ZoneId zone,
      List<Location> checkpoints)
      throws IOException {
    Location location = stores.resolveLocation(loadPath);
    List<Location> exclusions = new ArrayList<>(checkpoints);
    Stream.of(
            SchemaOptions.SCHEMA_LOCATION,
            FormatOptions.BAD_RECORDS_PATH,
            FeedOptions.FILE_EVENTS_LOCATION,
            SourceOptions.EXCLUDED_DIRECTORY)
        .flatMap(option -> options.find(option).stream())
        .map(stores::resolveLocation)
        .forEach(exclusions::add);
    Optional<Location> moveDestination =
        options.find(CleanOptions.MOVE_DESTINATION).map(stores::resolveLocation);
    // In MOVE mode, clean-up rejects a destination that the load path selects.
    if (options.get(CleanOptions.CLEAN_SOURCE) != CleanOptions.CleanMode.MOVE) {
      moveDestination.ifPresent(exclusions::add);
    }
    FileFilter filter =
        new FileFilter(stores.openStore(location), location, options, zone, exclusions);
    moveDestination.ifPresent(filter::excludeLinkTargets);
    Optional<Location> badRecords =
        options.find(FormatOptions.BAD_RECORDS_PATH).map(stores::resolveLocation);
    if (badRecords.isPresent()
        && filter.findKeyInSource(badRecords.get()).equals(Optional.of(filter.getBase().key()))) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_OPTION_VALUE,
          "badRecordsPath is the source directory, %s. Set it to a separate directory."
              .formatted(filter.getBase()));
    }
    return filter;
  }

  private static Optional<Long> findTimestamp(
      Options options, Option<TimestampOption> option, ZoneId defaultZone) {
    ZoneId zone = options.find(SourceOptions.TIME_ZONE).orElse(defaultZone);
    return options.find(option).map(timestamp -> timestamp.toEpochMillis(zone));
  }

  private void excludeKeys(Location directory) throws IOException {
    Optional<String> key = findKeyInSource(directory);
    if (key.isPresent() && key.get().equals(pattern.getBase())) {
      CHECKPOINT_ENTRY_NAMES.forEach(name -> excludedKeys.add(key.get() + name));
    } else {
      key.ifPresent(excludedKeys::add);
    }
  }

  private void excludeLinkTargets(Location directory) {
    if (directory.getFileSystemUri().equals(loadPath.getFileSystemUri())) {
      excludedDirectories.add(directory.toDirectory().key());
    }
  }

  /** Returns the key of {@code directory} under the base, resolving links and scheme aliases. */
  public Optional<String> findKeyInSource(Location directory) throws IOException {
    if (!directory.getFileSystemUri().equals(loadPath.getFileSystemUri())) {
      return Optional.empty();
    }
    String key = directory.toDirectory().key();
    return key.startsWith(pattern.getBase()) ? Optional.of(key) : findRealKeyInSource(key);
  }

  private Optional<String> findRealKeyInSource(String key) throws IOException {
    String realBase = store.resolveRealKey(pattern.getBase());
    return Optional.of(store.resolveRealKey(key))
        .filter(realKey -> realKey.startsWith(realBase))
        .map(realKey -> pattern.getBase() + realKey.substring(realBase.length()));
  }

  /** Returns whether {@code key} leads through a link to a file selected under its own path. */
  public boolean isAliasKey(String key) throws IOException {
    return findRealKeyInSource(key)
        .filter(real -> !real.equals(key) && acceptsKey(real))
        .isPresent();
  }

  public FileStore getStore() {
    return store;
  }

  public Location getLoadPath() {
    return loadPath;
  }

  /** Returns the deepest directory that contains every selected file and partition directory. */
  public Location getBase() {
    return loadPath.withKey(pattern.getBase());
  }

  /** Every selected key starts with exactly one of these prefixes. */
  public List<String> getPrefixes() {
    return pattern.getPrefixes();
  }

  public boolean isSingleFile() {
    return pattern.isSingleFile();
  }

  /** Returns a hash that differs between filters that may select different files. */
  public long getFingerprint() {
    return fingerprint;
  }

  public boolean filtersByTime() {
    return modifiedAfter != Long.MIN_VALUE || modifiedBefore != Long.MAX_VALUE;
  }

  /**
   * Returns whether the single file or the base directory exists. On an object store, a directory
   * exists if any key or directory marker starts with its prefix.
   */
  public boolean sourceExists() throws IOException {
    return isSingleFile()
        ? store.statFile(getPrefixes().get(0)).isPresent()
        : TableMarkers.hasDirectory(store, getBase())
            || TableMarkers.hasDirectoryMarker(store, getBase());
  }

  /** Returns a filter that also accepts the keys for which {@link #isUnfinishedUpload} holds. */
  public FileFilter withUnfinishedUploads() {
    return new FileFilter(this, Extent.UNFINISHED_UPLOADS);
  }

  /** Returns the filter of a shared feed, which also accepts the names that streams may ask for. */
  public FileFilter toFeedFilter() {
    return new FileFilter(this, Extent.FEED);
  }

  public boolean isFeedFilter() {
    return extent == Extent.FEED;
  }

  /** Returns whether the load path spells a name that a feed of {@code ancestor} would skip. */
  public boolean namesHiddenSegment(String ancestor) {
    return nameFilter.namesHiddenSegment(ancestor);
  }

  /** Returns whether the load path is a directory, as opposed to a file or a glob. */
  public boolean isDirectory() {
    return pattern.isDirectory();
  }

  /** Returns whether {@code key} is skipped only because it is named like an unfinished upload. */
  public boolean isUnfinishedUpload(String key) {
    return isCandidate(key) && nameFilter.isUnfinishedUpload(key);
  }

  public boolean acceptsFile(FileInfo file) {
    return file.modificationTime() > modifiedAfter
        && file.modificationTime() < modifiedBefore
        && acceptsKey(file.key());
  }

  public boolean acceptsKey(String key) {
    return isCandidate(key)
        && switch (extent) {
          case NO_TEMPORARY_NAMES -> nameFilter.acceptsKey(key);
          case UNFINISHED_UPLOADS ->
              nameFilter.acceptsKey(key) || nameFilter.isUnfinishedUpload(key);
          case FEED ->
              !nameFilter.hasHiddenSegment(key) && !nameFilter.isHidden(Keys.getParent(key));
        };
  }

  private boolean isCandidate(String key) {
    return key.startsWith(pattern.getBase()) && !Keys.isDirectory(key) && !isExcluded(key);
  }

  /** Returns whether a selected file or an unfinished upload could exist under the directory. */
  public boolean mayContainFiles(String directory) {
    return pattern.mayMatchUnder(directory)
        && !(directory.startsWith(pattern.getBase())
            && (isExcluded(directory) || nameFilter.isHidden(directory)));
  }

  /** Returns whether {@code key} is under the base, yet by default no stream there selects it. */
  public boolean isHidden(String key) {
    return key.startsWith(pattern.getBase())
        && (isExcluded(key) || nameFilter.isHidden(key) || nameFilter.hasUploadSegment(key));
  }

  /** Returns whether only their names decide about the files under {@code directory}. */
  boolean selectsDirectory(String directory) {
    return pattern.isDirectory() && !isHidden(directory);
  }

  boolean isExcluded(String key) {
    for (String excluded : excludedKeys) {
      if (Keys.isDirectory(excluded) ? key.startsWith(excluded) : key.equals(excluded)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the directories, under the base or not, into which no link is followed. */
  List<String> getExcludedDirectories() {
    return excludedDirectories;
  }
}
