package dev.longshore.aws.s3;

import dev.longshore.core.Futures;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.HttpStatusException;
import dev.longshore.core.store.RemovalResult;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import software.amazon.awssdk.services.s3.model.DeleteObjectRequest;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.DeletedObject;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;

/**
 * Deletes objects whose version is unchanged. Each gets a HEAD request first, because an endpoint
 * may silently ignore the delete condition. No version id is sent, so a versioned bucket keeps old
 * versions.
 */
final class ConditionalDelete {
  /**
   * Each key counts against the prefix's write rate limit, so batches stay below S3's maximum of
   * 1,000.
   */
  private static final int BATCH_SIZE = 250;

  private static final ExecutorService POOL = Futures.createThreadPool("s3-delete", 32);

  private final S3FileStore store;
  private final BucketConnection bucket;

  ConditionalDelete(S3FileStore store, BucketConnection bucket) {
    this.store = store;
    this.bucket = bucket;
  }

  /** Converts an I/O failure to a failed result, but propagates an interrupt. */
  static RemovalResult captureFailure(Futures.IoSupplier<RemovalResult> removal)
      throws InterruptedIOException {
    try {
      return removal.get();
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      return RemovalResult.ofFailure(String.valueOf(e.getMessage()));
    }
  }

  List<RemovalResult> deleteFiles(List<FileInfo> files) throws IOException {
    Map<FileInfo, RemovalResult> results = new ConcurrentHashMap<>();
    for (List<FileInfo> batch : Futures.partitionList(files, BATCH_SIZE)) {
      Futures.forEach(POOL, batch, file -> checkVersion(file, results));
      deleteInBulk(filterPending(batch, results), results);
      Futures.forEach(
          POOL,
          filterPending(batch, results),
          file -> results.put(file, captureFailure(() -> deleteFile(file))));
    }
    return files.stream().map(results::get).toList();
  }

  private static List<FileInfo> filterPending(
      List<FileInfo> files, Map<FileInfo, RemovalResult> results) {
    return files.stream().filter(file -> !results.containsKey(file)).toList();
  }

  private void checkVersion(FileInfo file, Map<FileInfo, RemovalResult> results)
      throws IOException {
    RemovalResult result =
        captureFailure(() ->
            store
                .statFile(file.key())
                .map(current ->
                    current.isSameVersion(file) ? RemovalResult.DONE : RemovalResult.CHANGED)
                .orElse(RemovalResult.ABSENT));
    if (!result.equals(RemovalResult.DONE)) {
      results.put(file, result);
    }
  }

  /**
   * Records only successes. Every other file, including one whose ETag condition failed, is then
   * deleted individually, so no result depends on how an endpoint compares ETags in bulk.
   */
  private void deleteInBulk(List<FileInfo> files, Map<FileInfo, RemovalResult> results)
      throws InterruptedIOException {
    Map<String, FileInfo> byKey = new HashMap<>();
    files.stream()
        .filter(file -> isXmlSafe(file.key()))
        .forEach(file -> byKey.put(file.key(), file));
    List<ObjectIdentifier> entries =
        byKey.values().stream()
            .flatMap(file -> RequestConditions.toConditionalIdentifier(file).stream())
            .toList();
    if (entries.size() < 2 || !bucket.supportsBulkDelete()) {
      return;
    }
    DeleteObjectsRequest request =
        bucket
            .requests
            .newBulkDeleteRequestBuilder(entries)
            .delete(all -> all.objects(entries))
            .build();
    captureFailure(() -> {
      DeleteObjectsResponse response =
          store.executeRequest("delete from", "", () -> bucket.client.deleteObjects(request));
      for (DeletedObject deleted : response.deleted()) {
        Optional.ofNullable(byKey.get(deleted.key()))
            .ifPresent(file -> results.put(file, RemovalResult.DONE));
      }
      return RemovalResult.DONE;
    });
  }

  /**
   * XML cannot represent control characters, and normalizes a carriage return, which changes the
   * key.
   */
  private static boolean isXmlSafe(String key) {
    return key.equals(key.strip())
        && key.chars().noneMatch(c -> Character.isISOControl(c) || c == '\u2028' || c >= '\uFFFE');
  }

  /** Deletes a file whose version the caller has just checked. */
  RemovalResult deleteFile(FileInfo file) throws IOException {
    DeleteObjectRequest request =
        bucket
            .requests
            .newDeleteObjectRequestBuilder(file.key())
            .overrideConfiguration(RequestConditions.requireUnchanged(file))
            .build();
    try {
      store.executeRequest("delete", file.key(), () -> bucket.client.deleteObject(request));
    } catch (HttpStatusException e) {
      if (AwsErrors.isPreconditionFailed(e)) {
        return RemovalResult.CHANGED;
      } else if (AwsErrors.isKeyNotFound(e)) {
        return RemovalResult.ABSENT;
      } else if (!AwsErrors.isUnsupported(e)) {
        throw e;
      }
      store.deleteFile(file.key());
    }
    return RemovalResult.DONE;
  }
}
