package dev.longshore.azure;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.rest.Response;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.CopyStatusType;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.specialized.BlobClientBase;
import com.azure.storage.blob.specialized.BlockBlobClient;
import dev.longshore.core.store.CopyThenDelete;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.HttpStatusException;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectMetadata;
import dev.longshore.core.store.ObjectStore;
import dev.longshore.core.store.ParallelDeleter;
import dev.longshore.core.store.RemovalResult;
import dev.longshore.core.store.ResumableInputStream;
import dev.longshore.core.store.VersionCheckingInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One container, accessed through the Blob API, which supports flat and hierarchical namespaces.
 */
final class BlobFileStore implements ObjectStore {
  private static final List<String> SYSTEM_HEADERS =
      List.of(
          "Content-Length",
          "Last-Modified",
          "Content-Encoding",
          "Content-Language",
          "Content-Disposition",
          "Content-MD5",
          "Cache-Control",
          "x-ms-creation-time",
          "x-ms-blob-type",
          "x-ms-access-tier",
          "x-ms-version-id");

  /** The account does not support tags, the caller may not read them, or the blob was deleted. */
  private static final Set<Integer> NO_TAGS_STATUS_CODES = Set.of(400, 403, 404, 409);

  private final Location root;
  private final BlobContainerClient container;
  private final BlobLister lister;
  private final BlobCopier copier;

  BlobFileStore(
      Location root,
      BlobContainerClient container,
      StorageCredential credential,
      AzureConnectorSettings settings) {
    this.root = root;
    this.container = container;
    this.lister = new BlobLister(root, container, settings);
    this.copier = new BlobCopier(root, container, credential);
  }

  /** Reports size 0 for a pending copy, because a page blob has its final size from the start. */
  static FileInfo toFileInfo(
      String key, long size, OffsetDateTime modified, String etag, @Nullable CopyStatusType copy) {
    return new FileInfo(
        key,
        copy == CopyStatusType.PENDING ? 0 : size,
        modified.toInstant().toEpochMilli(),
        etag.replace("\"", ""));
  }

  /** The SDK doubles the slash after a host that has both an account's name and a port. */
  static String getUrl(BlobClientBase blob) {
    return blob.getBlobUrl().replaceFirst("(:\\d+)//", "$1/");
  }

  static String toQuotedEtag(FileInfo file) {
    return '"' + file.versionTag() + '"';
  }

  @Override
  public Location getRoot() {
    return root;
  }

  /**
   * True for flat namespaces too: append blobs grow, and Hadoop's connectors create empty files
   * first.
   */
  @Override
  public boolean exposesPartialFiles() {
    return true;
  }

  @Override
  public ListingPage listObjects(ListRequest request) throws IOException {
    return lister.listPage(request);
  }

  @Override
  public boolean supportsRangeListing() throws IOException {
    return lister.findOrder().isPresent();
  }

  @Override
  public Comparator<String> getKeyOrder() throws IOException {
    return lister.findOrder().orElse(BlobKeyOrder.FLAT);
  }

  @Override
  public int getPageSize() {
    return 5000;
  }

  @Override
  public Optional<FileInfo> statFile(String key) throws IOException {
    if (key.isEmpty() || key.endsWith("/")) {
      return Optional.empty();
    }
    return AzureErrors.executeIfExists(
            "find " + getLocation(key), getBlobClient(key)::getProperties)
        .filter(blob -> !BlobLister.isDirectory(key, blob.getMetadata()))
        .map(blob ->
            toFileInfo(
                key,
                blob.getBlobSize(),
                blob.getLastModified(),
                blob.getETag(),
                blob.getCopyStatus()));
  }

  @Override
  public Optional<ObjectMetadata> readObjectMetadata(String key) throws IOException {
    Response<BlobProperties> response =
        AzureErrors.executeIfExists(
                "find " + getLocation(key),
                () -> getBlobClient(key).getPropertiesWithResponse(null, null, Context.NONE))
            .orElse(null);
    if (response == null) {
      return Optional.empty();
    }
    BlobProperties blob = response.getValue();
    return Optional.of(
        new ObjectMetadata(
            blob.getContentType(),
            blob.getETag().replace("\"", ""),
            blob.getMetadata(),
            ObjectMetadata.selectProperties(
                SYSTEM_HEADERS,
                name -> response.getHeaders().getValue(HttpHeaderName.fromString(name))),
            readTags(key)));
  }

  private @Nullable Map<String, String> readTags(String key) throws IOException {
    try {
      return AzureErrors.executeRequest(
          "read the tags of " + getLocation(key), getBlobClient(key)::getTags);
    } catch (HttpStatusException e) {
      if (NO_TAGS_STATUS_CODES.contains(e.getStatusCode())) {
        return null;
      }
      throw e;
    }
  }

  @Override
  public InputStream openFile(FileInfo file, long offset) throws IOException {
    FileInfo tagged = resolveVersionTag(file);
    // Azure rejects an empty range.
    return offset >= file.size()
        ? new VersionCheckingInputStream(InputStream.nullInputStream(), this, tagged)
        : new ResumableInputStream(
            getLocation(file.key()),
            file.size(),
            offset,
            new BlobReader(this, getBlobClient(file.key()), tagged));
  }

  @Override
  public Optional<byte[]> readFile(String key) throws IOException {
    return AzureErrors.executeIfExists(
        "read " + getLocation(key), () -> getBlobClient(key).downloadContent().toBytes());
  }

  @Override
  public boolean createFile(String key, byte[] content) throws IOException {
    try {
      uploadBlob(key, content, new BlobRequestConditions().setIfNoneMatch("*"));
      return true;
    } catch (HttpStatusException e) {
      if (AzureErrors.isPreconditionFailed(e) || e.hasErrorCode("BlobAlreadyExists")) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public void replaceFile(String key, byte[] content) throws IOException {
    uploadBlob(key, content, new BlobRequestConditions());
  }

  @Override
  public void deleteFile(String key) throws IOException {
    deleteBlob(key, new BlobRequestConditions());
  }

  @Override
  public List<RemovalResult> deleteIfUnchanged(List<FileInfo> files) throws IOException {
    return ParallelDeleter.deleteFiles(
        files,
        file ->
            deleteBlob(
                file.key(),
                new BlobRequestConditions().setIfMatch(toQuotedEtag(resolveVersionTag(file)))));
  }

  @Override
  public RemovalResult moveIfUnchanged(FileInfo file, String destinationKey) throws IOException {
    return CopyThenDelete.moveFile(
        this,
        file,
        destinationKey,
        (source, key) -> copier.copyBlob(resolveVersionTag(source), key));
  }

  private RemovalResult deleteBlob(String key, BlobRequestConditions conditions)
      throws IOException {
    try {
      AzureErrors.executeRequest(
          "delete " + getLocation(key),
          () -> getBlobClient(key).deleteWithResponse(null, conditions, null, Context.NONE));
      return RemovalResult.DONE;
    } catch (HttpStatusException e) {
      if (AzureErrors.isBlobNotFound(e)) {
        return RemovalResult.ABSENT;
      } else if (AzureErrors.isPreconditionFailed(e)) {
        // If-Match also fails for a deleted blob.
        return statFile(key).isPresent() ? RemovalResult.CHANGED : RemovalResult.ABSENT;
      }
      throw e;
    }
  }

  private void uploadBlob(String key, byte[] content, BlobRequestConditions conditions)
      throws IOException {
    BlockBlobSimpleUploadOptions upload =
        new BlockBlobSimpleUploadOptions(BinaryData.fromBytes(content))
            .setRequestConditions(conditions);
    AzureErrors.executeRequest(
        "write " + getLocation(key),
        () -> getBlobClient(key).uploadWithResponse(upload, null, Context.NONE));
  }

  private BlockBlobClient getBlobClient(String key) {
    return container.getBlobClient(key).getBlockBlobClient();
  }
}
