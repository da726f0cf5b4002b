package dev.longshore.gcp;

import com.google.api.client.http.ByteArrayContent;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.RewriteResponse;
import com.google.api.services.storage.model.StorageObject;
import dev.longshore.core.store.CopyThenDelete;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.HttpStatusException;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectMetadata;
import dev.longshore.core.store.ObjectStore;
import dev.longshore.core.store.ParallelDeleter;
import dev.longshore.core.store.RemovalResult;
import dev.longshore.core.store.ResumableInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One bucket, accessed through the JSON API. The version tag is the object's generation. */
final class GcsFileStore implements ObjectStore {
  private static final String FIELDS = "name,size,timeCreated,generation";
  private static final List<String> SYSTEM_FIELDS =
      List.of(
          "size",
          "timeCreated",
          "updated",
          "generation",
          "metageneration",
          "storageClass",
          "contentEncoding",
          "contentLanguage",
          "contentDisposition",
          "cacheControl",
          "crc32c",
          "md5Hash");
  private static final long MUST_NOT_EXIST = 0;
  private static final int PRECONDITION_FAILED = 412;

  private final Location root;
  private final String bucket;
  private final Storage.Objects objects;

  GcsFileStore(Location root, Storage storage) {
    this.root = root;
    this.bucket = root.authority();
    this.objects = storage.objects();
  }

  @Override
  public Location getRoot() {
    return root;
  }

  @Override
  public boolean exposesPartialFiles() {
    return false;
  }

  @Override
  public boolean supportsRangeListing() {
    return true;
  }

  @Override
  public ListingPage listObjects(ListRequest request) throws IOException {
    String after = request.startAfter();
    Storage.Objects.List storageRequest =
        objects
            .list(bucket)
            .setPrefix(request.prefix())
            .setStartOffset(after.isEmpty() ? null : after)
            .setDelimiter(request.isDelimited() ? "/" : null)
            .setMaxResults((long) request.maxKeys())
            .setPageToken(request.pageToken())
            .setFields("nextPageToken,prefixes,items(" + FIELDS + ")");
    var response =
        GoogleErrors.executeRequest(
            "list " + getLocation(request.prefix()), storageRequest::execute);
    // startOffset is inclusive.
    return new ListingPage(
        Stream.ofNullable(response.getItems())
            .flatMap(List::stream)
            .filter(item -> !item.getName().endsWith("/") && !item.getName().equals(after))
            .map(GcsFileStore::toFileInfo)
            .toList(),
        Objects.requireNonNullElse(response.getPrefixes(), List.of()),
        response.getNextPageToken());
  }

  @Override
  public Optional<FileInfo> statFile(String key) throws IOException {
    if (key.isEmpty() || key.endsWith("/")) {
      return Optional.empty();
    }
    return GoogleErrors.executeIfExists(
            "find " + getLocation(key), objects.get(bucket, key).setFields(FIELDS)::execute)
        .map(GcsFileStore::toFileInfo);
  }

  @Override
  public Optional<ObjectMetadata> readObjectMetadata(String key) throws IOException {
    return GoogleErrors.executeIfExists(
            "find " + getLocation(key), objects.get(bucket, key)::execute)
        .map(object ->
            new ObjectMetadata(
                object.getContentType(),
                object.getEtag(),
                Objects.requireNonNullElse(object.getMetadata(), Map.of()),
                ObjectMetadata.selectProperties(SYSTEM_FIELDS, object::get),
                null));
  }

  @Override
  public InputStream openFile(FileInfo file, long offset) throws IOException {
    return new ResumableInputStream(
        getLocation(file.key()),
        file.size(),
        offset,
        new GcsObjectReader(this, objects, resolveVersionTag(file)));
  }

  @Override
  public Optional<byte[]> readFile(String key) throws IOException {
    return GoogleErrors.executeIfExists(
        "read " + getLocation(key),
        () -> {
          try (InputStream content = objects.get(bucket, key).executeMediaAsInputStream()) {
            return content.readAllBytes();
          }
        });
  }

  @Override
  public boolean createFile(String key, byte[] content) throws IOException {
    try {
      uploadObject(key, content, MUST_NOT_EXIST);
      return true;
    } catch (HttpStatusException e) {
      if (e.getStatusCode() == PRECONDITION_FAILED) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public void replaceFile(String key, byte[] content) throws IOException {
    uploadObject(key, content, null);
  }

  @Override
  public void deleteFile(String key) throws IOException {
    deleteObject(key, null);
  }

  @Override
  public List<RemovalResult> deleteIfUnchanged(List<FileInfo> files) throws IOException {
    return ParallelDeleter.deleteFiles(
        files, file -> deleteObject(file.key(), getGeneration(resolveVersionTag(file))));
  }

  @Override
  public RemovalResult moveIfUnchanged(FileInfo file, String destinationKey) throws IOException {
    return CopyThenDelete.moveFile(this, file, destinationKey, this::copyObject);
  }

  static long getGeneration(FileInfo file) {
    return Long.parseLong(file.versionTag());
  }

  /** Uses {@code timeCreated}, because {@code updated} also changes with metadata. */
  private static FileInfo toFileInfo(StorageObject object) {
    return new FileInfo(
        object.getName(),
        object.getSize().longValue(),
        object.getTimeCreated().getValue(),
        object.getGeneration().toString());
  }

  private void uploadObject(String key, byte[] content, @Nullable Long ifGeneration)
      throws IOException {
    Storage.Objects.Insert storageRequest =
        objects
            .insert(bucket, null, new ByteArrayContent("application/octet-stream", content))
            .setName(key)
            .setIfGenerationMatch(ifGeneration);
    storageRequest.getMediaHttpUploader().setDirectUploadEnabled(true);
    GoogleErrors.executeRequest("write " + getLocation(key), storageRequest::execute);
  }

  /**
   * Uses a precondition: passing {@code generation} would delete permanently even in a versioned
   * bucket.
   */
  private RemovalResult deleteObject(String key, @Nullable Long ifGeneration) throws IOException {
    Storage.Objects.Delete storageRequest =
        objects.delete(bucket, key).setIfGenerationMatch(ifGeneration);
    try {
      GoogleErrors.executeRequest("delete " + getLocation(key), storageRequest::execute);
      return RemovalResult.DONE;
    } catch (HttpStatusException e) {
      if (GoogleErrors.isNotFound(e)) {
        return RemovalResult.ABSENT;
      } else if (e.getStatusCode() == PRECONDITION_FAILED) {
        return RemovalResult.CHANGED;
      }
      throw e;
    }
  }

  private boolean copyObject(FileInfo file, String destinationKey) throws IOException {
    String action = "copy %s to %s".formatted(getLocation(file.key()), destinationKey);
    Storage.Objects.Rewrite storageRequest =
        objects
            .rewrite(bucket, file.key(), bucket, destinationKey, null)
            .setIfSourceGenerationMatch(getGeneration(resolveVersionTag(file)))
            .setIfGenerationMatch(MUST_NOT_EXIST);
    try {
      RewriteResponse response;
      do {
        response = GoogleErrors.executeRequest(action, storageRequest::execute);
        storageRequest.setRewriteToken(response.getRewriteToken());
      } while (!Boolean.TRUE.equals(response.getDone()));
      return true;
    } catch (HttpStatusException e) {
      if (GoogleErrors.isNotFound(e) || e.getStatusCode() == PRECONDITION_FAILED) {
        return false;
      }
      throw e;
    }
  }
}
