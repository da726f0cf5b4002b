package dev.longshore.sftp;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.SftpOptions;
import dev.longshore.core.retry.RetryPolicies;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.security.KeyPair;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.AttributeRepository;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClientFactory;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's one connection to a server with one set of credentials. All threads pipeline their
 * requests on one channel, since servers often limit connections and channels. It is opened on
 * demand, and again after it was dropped. Thread-safe.
 */
final class SftpConnection {
  private static final SshClient CLIENT = SshClients.startClient();
  private static final Map<SftpSettings, SftpConnection> CONNECTIONS = new ConcurrentHashMap<>();
  private static final int MAX_RETRIES = 7;
  private static final Duration INITIAL_DELAY = Duration.ofMillis(200);
  private static final Duration MAX_DELAY = Duration.ofSeconds(8);

  /** No retry starts later than this after the first attempt. */
  private static final Duration RETRY_WINDOW = Duration.ofMinutes(2);

  /** Requests that may be repeated from the start on a new connection. */
  @FunctionalInterface
  interface Operation<T> {
    T run(SftpClient sftp) throws IOException;
  }

  private final SftpSettings settings;
  private final Optional<KeyPair> identity;
  private @Nullable SftpClient current;

  /** Starts as OpenSSH's choice, whose fingerprint users are most likely to know. */
  private String hostKeyType = KeyPairProvider.SSH_ED25519;

  private SftpConnection(SftpSettings settings) {
    this.settings = settings;
    identity =
        settings
            .privateKey()
            .map(text -> PrivateKeys.parseKey(text, settings.privateKeyPassphrase()));
  }

  static SftpConnection of(SftpSettings settings) {
    return CONNECTIONS.computeIfAbsent(settings, SftpConnection::new);
  }

  /** Runs the operation, and repeats it while the connection fails. */
  <T> T runOperation(Operation<T> operation) throws IOException {
    return RetryPolicies.callWithRetries(
        RetryPolicies.createBackoff(MAX_RETRIES, INITIAL_DELAY, MAX_DELAY)
            .withMaxDuration(RETRY_WINDOW)
            .handleIf(SftpConnection::isConnectionFailure)
            .build(),
        () -> runAttempt(operation));
  }

  private <T> T runAttempt(Operation<T> operation) throws IOException {
    SftpClient sftp = getClient();
    try {
      return operation.run(sftp);
    } catch (IOException | RuntimeException e) {
      if (isConnectionFailure(e) || !sftp.isOpen()) {
        sftp.getSession().close(true);
        throw new IOException(e.toString(), e);
      }
      throw e;
    }
  }

  /** False for the server's refusal of a request, and for an interrupt. */
  private static boolean isConnectionFailure(Throwable failure) {
    if (failure instanceof SftpException response) {
      return response.getStatus() == SftpConstants.SSH_FX_NO_CONNECTION
          || response.getStatus() == SftpConstants.SSH_FX_CONNECTION_LOST;
    }
    return failure instanceof IOException && !isInterrupt(failure);
  }

  static boolean isInterrupt(Throwable failure) {
    return Thread.currentThread().isInterrupted()
        || (failure instanceof InterruptedIOException
            && !(failure instanceof SocketTimeoutException));
  }

  private synchronized SftpClient getClient() throws IOException {
    if (current == null || !current.isOpen() || !current.getSession().isOpen()) {
      if (current != null) {
        current.getSession().close(true);
      }
      current = openClient();
    }
    return current;
  }

  private SftpClient openClient() throws IOException {
    HostKeyVerifier verifier = new HostKeyVerifier(settings, hostKeyType);
    while (true) {
      int rejectedKeyCount = verifier.getRejectedKeyCount();
      ClientSession session =
          CLIENT
              .connect(
                  settings.user(),
                  settings.host(),
                  settings.port(),
                  AttributeRepository.ofKeyValuePair(HostKeyVerifier.ATTRIBUTE, verifier),
                  null)
              .verify(SshClients.TIMEOUT)
              .getSession();
      try {
        identity.ifPresent(session::addPublicKeyIdentity);
        settings.password().ifPresent(session::addPasswordIdentity);
        session.auth().verify(SshClients.TIMEOUT);
        hostKeyType = verifier.getPreferredType();
        return SftpClientFactory.instance().createSftpClient(session);
      } catch (IOException | RuntimeException e) {
        session.close(true);
        if (verifier.getRejectedKeyCount() == rejectedKeyCount) {
          throw translateFailure(e, verifier);
        }
      }
    }
  }

  /** Throws for a failure that no retry can fix. Repeated logins could lock the account. */
  private IOException translateFailure(Exception failure, HostKeyVerifier verifier) {
    if (isInterrupt(failure) && failure instanceof IOException interrupt) {
      return interrupt;
    } else if (!verifier.hasAcceptedKey() && verifier.getRejectedKeyCount() > 0) {
      throw verifier.createRejectionError();
    } else if (failure instanceof SshException ssh
        && ssh.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE) {
      throw new CloudFilesException(
          ErrorCode.CF_SFTP_AUTHENTICATION_FAILED,
          "Cannot log in to %s: the server rejected the credentials. Check the user name in the path, and %s."
              .formatted(
                  settings, identity.isPresent() ? SftpOptions.PRIVATE_KEY : SftpOptions.PASSWORD));
    }
    return new IOException(failure.toString(), failure);
  }
}
