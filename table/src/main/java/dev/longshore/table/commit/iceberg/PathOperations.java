package dev.longshore.table.commit.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.Futures;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.table.commit.MetadataFiles;
import dev.longshore.table.commit.TableErrors;
import dev.longshore.table.commit.TableFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the numbered metadata files of a table without a catalog, as {@code HadoopTables} does.
 * That class commits by a rename, which neither a local disk nor S3 makes exclusive.
 */
final class PathOperations implements TableOperations {
  private static final Logger LOG = LoggerFactory.getLogger(PathOperations.class);
  private static final String VERSION_HINT = "version-hint.text";
  private static final String PLAIN_SUFFIX = ".metadata.json";
  private static final String GZIP_SUFFIX = ".gz.metadata.json";
  private static final Pattern VERSION_FILE =
      Pattern.compile("v(\\d{1,9})(\\.gz)?\\.metadata\\.json");

  private final Location root;
  private final Location directory;
  private final MetadataFiles files;
  private final FileIO io;
  private int version;
  private @Nullable TableMetadata metadata;
  private @Nullable FileInfo metadataFile;

  PathOperations(Location root, MetadataFiles files) {
    this.root = root;
    this.files = files;
    directory = root.resolve(TableFormat.ICEBERG.getMetadataDirectory());
    io = new IcebergFileIo(files);
  }

  @Override
  public @Nullable TableMetadata current() {
    return metadata;
  }

  @Override
  public @Nullable TableMetadata refresh() {
    return Futures.callUnchecked(this::readLatestMetadata).orElse(null);
  }

  private Optional<TableMetadata> readLatestMetadata() throws IOException {
    int latest = version > 0 ? version : readVersionHint();
    Optional<FileInfo> file = findFile(latest);
    if (file.isEmpty()) {
      latest = listLatestVersion();
      file = findFile(latest);
    } else if (metadataFile != null && metadataFile.size() != file.get().size()) {
      throw TableErrors.createOverwrittenCommitError(root.withKey(metadataFile.key()));
    }
    for (Optional<FileInfo> next = findFile(latest + 1);
        next.isPresent();
        next = findFile(latest + 1)) {
      latest++;
      file = next;
    }
    if (file.isEmpty()) {
      metadata = null;
    } else if (metadataFile == null
        || latest != version
        || !metadataFile.isSameVersion(file.get())) {
      metadata = TableMetadataParser.read(io, root.withKey(file.get().key()).toString());
    }
    version = latest;
    metadataFile = file.orElse(null);
    return Optional.ofNullable(metadata);
  }

  private int readVersionHint() throws IOException {
    return files
        .readFile(directory.resolve(VERSION_HINT))
        .map(content -> new String(content, UTF_8).trim())
        .filter(text -> text.matches("\\d{1,9}"))
        .map(Integer::parseInt)
        .orElse(0);
  }

  /** Returns 0 if there is no table. */
  private int listLatestVersion() throws IOException {
    int latest = 0;
    boolean hasCatalogFiles = false;
    for (FileInfo file : files.listFiles(directory, "")) {
      Matcher name = VERSION_FILE.matcher(Keys.getName(file.key()));
      if (name.matches()) {
        latest = Math.max(latest, Integer.parseInt(name.group(1)));
      }
      hasCatalogFiles |= Keys.getName(file.key()).matches("\\d+-.{36}(\\.gz)?\\.metadata\\.json");
    }
    if (latest == 0 && hasCatalogFiles) {
      throw TableErrors.createSchemaError(
          root, "A catalog manages this Iceberg table. Specify it by its name in that catalog.");
    }
    return latest;
  }

  private Optional<FileInfo> findFile(int number) throws IOException {
    for (String suffix : number == 0 ? List.<String>of() : List.of(PLAIN_SUFFIX, GZIP_SUFFIX)) {
      Optional<FileInfo> file = files.statFile(directory.resolve("v" + number + suffix));
      if (file.isPresent()) {
        return file;
      }
    }
    return Optional.empty();
  }

  @Override
  public void commit(@Nullable TableMetadata base, TableMetadata next) {
    // Since old versions are deleted, the next name may be free although the table has moved on.
    if (!Objects.equals(base, refresh())) {
      throw new CommitFailedException("Version %d is not the latest", version);
    }
    boolean isCompressed =
        next.property(TableProperties.METADATA_COMPRESSION, "none").equalsIgnoreCase("gzip");
    Location file =
        directory.resolve("v" + (version + 1) + (isCompressed ? GZIP_SUFFIX : PLAIN_SUFFIX));
    try {
      if (!files.createFile(file, serializeMetadata(next, isCompressed))) {
        throw new CommitFailedException("%s exists", file);
      }
      metadataFile = files.requireFile(file);
    } catch (IOException e) {
      throw new CommitStateUnknownException(e);
    }
    version++;
    metadata =
        TableMetadata.buildFrom(next)
            .withMetadataLocation(file.toString())
            .discardChanges()
            .build();
    try {
      files.replaceFile(directory.resolve(VERSION_HINT), Integer.toString(version).getBytes(UTF_8));
      // Readers fail if the hint names a deleted version.
      CatalogUtil.deleteRemovedMetadataFiles(io, base, next);
    } catch (IOException | RuntimeException e) {
      LOG.warn(
          "Cannot update the version hint of {}, or delete old versions: {}", root, e.toString());
    }
  }

  private static byte[] serializeMetadata(TableMetadata next, boolean isCompressed)
      throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    try (OutputStream out = isCompressed ? new GZIPOutputStream(content) : content) {
      out.write(TableMetadataParser.toJson(next).getBytes(UTF_8));
    }
    return content.toByteArray();
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return directory.resolve(fileName).toString();
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(root.toString(), Map.of());
  }
}
