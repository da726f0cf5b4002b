package dev.longshore.sftp;

import dev.longshore.core.Futures;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClient.Attribute;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/** Sends requests by key, and translates their failures. Thread-safe. */
record SftpRequests(SftpConnection connection, Location root) {
  /** OpenSSH reports a file in place of a directory, and a link cycle, as a missing file. */
  private static final Set<Integer> ABSENT_STATUSES =
      Set.of(
          SftpConstants.SSH_FX_NO_SUCH_FILE,
          SftpConstants.SSH_FX_NO_SUCH_PATH,
          SftpConstants.SSH_FX_NOT_A_DIRECTORY,
          SftpConstants.SSH_FX_LINK_LOOP);

  static String toPath(String key) {
    return "/" + (Keys.isDirectory(key) ? key.substring(0, key.length() - 1) : key);
  }

  static FileInfo toFileInfo(String key, Attributes attributes) {
    return new FileInfo(
        key,
        attributes.getSize(),
        attributes.getModifyTime() == null ? 0 : attributes.getModifyTime().toMillis(),
        "");
  }

  /** Returns false for a directory entry from which the server omitted what a version needs. */
  static boolean isComplete(Attributes attributes) {
    return attributes
        .getFlags()
        .containsAll(Set.of(Attribute.Size, Attribute.Perms, Attribute.ModifyTime));
  }

  /**
   * Runs the operation, and adds the location to its failure.
   *
   * @param verb completes "Cannot ..."
   */
  <T> T sendRequest(String verb, String key, SftpConnection.Operation<T> operation)
      throws IOException {
    try {
      return connection.runOperation(operation);
    } catch (IOException e) {
      if (SftpConnection.isInterrupt(e)) {
        throw Futures.toInterruptedIoException(new InterruptedException(e.toString()));
      }
      // Always wrapped: Spark treats a SocketTimeoutException as a requested stop.
      throw new IOException(
          "Cannot %s %s: %s".formatted(verb, root.withKey(key), e.getMessage()), e);
    }
  }

  /** Like {@link #sendRequest}, but returns empty if the path does not exist. */
  <T> Optional<T> sendIfPresent(String verb, String key, SftpConnection.Operation<T> operation)
      throws IOException {
    try {
      return Optional.of(sendRequest(verb, key, operation));
    } catch (IOException e) {
      if (e.getCause() instanceof SftpException response
          && ABSENT_STATUSES.contains(response.getStatus())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  static boolean hasStatus(IOException failure, int status) {
    return failure.getCause() instanceof SftpException response && response.getStatus() == status;
  }

  /** Follows symbolic links. */
  Optional<Attributes> statPath(String key) throws IOException {
    return sendIfPresent("look up", key, sftp -> sftp.stat(toPath(key)));
  }

  /** Does not follow a symbolic link at {@code key}. */
  Optional<Attributes> statLink(String key) throws IOException {
    return sendIfPresent("look up", key, sftp -> sftp.lstat(toPath(key)));
  }

  void deleteFile(String key) throws IOException {
    sendIfPresent(
        "delete",
        key,
        sftp -> {
          sftp.remove(toPath(key));
          return true;
        });
  }

  /** Creates the directory and its missing ancestors. */
  void createDirectories(String directory) throws IOException {
    if (directory.isEmpty() || statPath(directory).isPresent()) {
      return;
    }
    createDirectories(Keys.getParent(directory));
    try {
      sendRequest(
          "create",
          directory,
          (SftpClient sftp) -> {
            sftp.mkdir(toPath(directory));
            return true;
          });
    } catch (IOException e) {
      // Another thread, or an attempt whose response was lost, may have created it.
      if (statPath(directory).isEmpty()) {
        throw e;
      }
    }
  }
}
