package dev.longshore.sftp;

import static dev.longshore.sftp.SftpRequests.toPath;

import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.store.ConditionalRemover;
import dev.longshore.core.store.ConditionalRemover.RenameResult;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHPosixRenameExtension;
import org.apache.sshd.sftp.common.SftpConstants;

/**
 * Renames and atomic writes. The protocol's own rename never overwrites, but OpenSSH implements it
 * as a link and an unlink, which would delete a file that a producer moves to the source between
 * the two. Its {@code posix-rename} extension is one step, but overwrites. Each use takes the one
 * that protects the name on which producers can race.
 */
record SftpFileOperations(FileStore store, SftpRequests requests, Clock clock)
    implements ConditionalRemover.FileOperations {
  @FunctionalInterface
  private interface Rename {
    void run(SftpClient sftp, String path, String destinationPath) throws IOException;
  }

  @Override
  public RenameResult renameFile(String key, String destinationKey) throws IOException {
    requests.createDirectories(Keys.getParent(destinationKey));
    try {
      return renameIfAbsent(key, destinationKey, SftpFileOperations::renameInOneStep)
          ? RenameResult.RENAMED
          : RenameResult.DESTINATION_EXISTS;
    } catch (IOException e) {
      // The protocol has no status for this case, so a generic failure is answered with a copy.
      if (SftpRequests.hasStatus(e, SftpConstants.SSH_FX_FAILURE)
          && !Keys.getParent(key).equals(Keys.getParent(destinationKey))) {
        return RenameResult.DIFFERENT_MOUNT;
      }
      throw e;
    }
  }

  @Override
  public boolean restoreFile(String key, String originalKey) throws IOException {
    return renameIfAbsent(key, originalKey, SftpClient::rename);
  }

  @Override
  public boolean copyFile(String key, String destinationKey) throws IOException {
    FileInfo file = store.statFile(key).orElseThrow(() -> createNotFoundError(key));
    return createFile(destinationKey, () -> store.openFile(file, 0));
  }

  /** A server does not tell whether an upload is still open. */
  @Override
  public Set<String> findOpenFiles(List<FileInfo> files) {
    return files.stream()
        .filter(file -> ConditionalRemover.isRecentlyModified(file, clock.getMillis()))
        .map(FileInfo::key)
        .collect(Collectors.toSet());
  }

  boolean createFile(String key, Futures.IoSupplier<InputStream> content) throws IOException {
    String temporaryKey = createTemporaryKey(key);
    try {
      writeFile(temporaryKey, content);
      return renameIfAbsent(temporaryKey, key, SftpClient::rename);
    } finally {
      requests.deleteFile(temporaryKey);
    }
  }

  /** Is atomic only if the server has {@code posix-rename}. */
  void replaceFile(String key, Futures.IoSupplier<InputStream> content) throws IOException {
    String temporaryKey = createTemporaryKey(key);
    try {
      writeFile(temporaryKey, content);
      if (!requests.sendRequest("replace", key, sftp -> getPosixRename(sftp).isSupported())) {
        requests.deleteFile(key);
      }
      sendRename(temporaryKey, key, SftpFileOperations::renameInOneStep);
    } finally {
      requests.deleteFile(temporaryKey);
    }
  }

  private static String createTemporaryKey(String key) {
    return Keys.getParent(key) + ConditionalRemover.INTERNAL_NAME_PREFIX + UUID.randomUUID();
  }

  private void writeFile(String key, Futures.IoSupplier<InputStream> content) throws IOException {
    requests.createDirectories(Keys.getParent(key));
    requests.sendRequest(
        "write",
        key,
        sftp -> {
          try (InputStream in = content.get();
              OutputStream out = sftp.write(toPath(key))) {
            return in.transferTo(out);
          }
        });
  }

  private boolean renameIfAbsent(String key, String destinationKey, Rename rename)
      throws IOException {
    // Some servers overwrite, whatever the protocol says.
    if (requests.statLink(destinationKey).isPresent()) {
      return false;
    }
    try {
      sendRename(key, destinationKey, rename);
      return true;
    } catch (IOException e) {
      if (requests.statLink(key).isEmpty()) {
        throw createNotFoundError(key);
      } else if (requests.statLink(destinationKey).isPresent()) {
        return false;
      }
      throw e;
    }
  }

  private void sendRename(String key, String destinationKey, Rename rename) throws IOException {
    AtomicInteger attemptCount = new AtomicInteger();
    requests.sendRequest(
        "rename",
        key,
        sftp -> {
          // An attempt whose response was lost may have succeeded. Repeating it could then move a
          // newer file over the first.
          if (attemptCount.incrementAndGet() == 1 || !hasTakenEffect(key, destinationKey)) {
            rename.run(sftp, toPath(key), toPath(destinationKey));
          }
          return true;
        });
  }

  private boolean hasTakenEffect(String key, String destinationKey) throws IOException {
    boolean isOwnSource = Keys.getName(key).startsWith(ConditionalRemover.INTERNAL_NAME_PREFIX);
    return requests.statLink(destinationKey).isPresent()
        && (!isOwnSource || requests.statLink(key).isEmpty());
  }

  private static void renameInOneStep(SftpClient sftp, String path, String destinationPath)
      throws IOException {
    OpenSSHPosixRenameExtension extension = getPosixRename(sftp);
    if (extension.isSupported()) {
      extension.posixRename(path, destinationPath);
    } else {
      sftp.rename(path, destinationPath);
    }
  }

  private static OpenSSHPosixRenameExtension getPosixRename(SftpClient sftp) {
    return sftp.getExtension(OpenSSHPosixRenameExtension.class);
  }

  private FileNotFoundException createNotFoundError(String key) {
    return new FileNotFoundException(store.getLocation(key).toString());
  }
}
