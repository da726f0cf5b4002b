package dev.longshore.sftp;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.SftpOptions;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.client.keyverifier.KnownHostsServerKeyVerifier;
import org.apache.sshd.client.keyverifier.RejectAllServerKeyVerifier;
import org.apache.sshd.client.keyverifier.ServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.AttributeRepository.AttributeKey;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.apache.sshd.common.kex.KexProposalOption;

/**
 * Accepts a host key that has a configured fingerprint or is in the known hosts file.
 *
 * <p>A server has a key of each of several types and presents one per handshake, and a fingerprint
 * does not reveal its type. So each handshake omits the types that were already rejected.
 */
final class HostKeyVerifier implements ServerKeyVerifier {
  /** The key of a connection's verifier in its context. */
  static final AttributeKey<HostKeyVerifier> ATTRIBUTE = new AttributeKey<>();

  private final SftpSettings settings;
  private final KnownHosts knownHosts;

  /** Fingerprints by key type. */
  private final Map<String, String> rejectedKeys = new ConcurrentSkipListMap<>();

  private volatile boolean hasAcceptedKey;
  private volatile String preferredType;

  HostKeyVerifier(SftpSettings settings, String preferredType) {
    this.preferredType = preferredType;
    this.settings = settings;
    knownHosts = new KnownHosts(settings.knownHosts().orElse(""));
  }

  void adjustProposal(Map<KexProposalOption, String> proposal) {
    proposal.computeIfPresent(
        KexProposalOption.SERVERKEYS,
        (option, algorithms) ->
            Stream.of(algorithms.split(","))
                .filter(name -> !rejectedKeys.containsKey(KeyUtils.getCanonicalKeyType(name)))
                .sorted(
                    Comparator.comparing(
                        name -> !KeyUtils.getCanonicalKeyType(name).equals(preferredType)))
                .collect(Collectors.joining(",")));
  }

  @Override
  public boolean verifyServerKey(ClientSession session, SocketAddress address, PublicKey key) {
    String fingerprint = KeyUtils.getFingerPrint(key);
    if (settings.fingerprints().contains(fingerprint)
        || knownHosts.verifyServerKey(session, address, key)) {
      hasAcceptedKey = true;
      preferredType = KeyUtils.getKeyType(key);
      return true;
    }
    rejectedKeys.put(KeyUtils.getKeyType(key), fingerprint);
    return false;
  }

  /** Returns the type of the accepted key, if there is one yet. */
  String getPreferredType() {
    return preferredType;
  }

  boolean hasAcceptedKey() {
    return hasAcceptedKey;
  }

  int getRejectedKeyCount() {
    return rejectedKeys.size();
  }

  CloudFilesException createRejectionError() {
    String keys =
        rejectedKeys.entrySet().stream()
            .map(key -> "%s (%s)".formatted(key.getValue(), key.getKey()))
            .collect(Collectors.joining(", "));
    boolean isConfigured = !settings.fingerprints().isEmpty() || settings.knownHosts().isPresent();
    return new CloudFilesException(
        ErrorCode.CF_SFTP_HOST_KEY_REJECTED,
        "%s The server presented %s. Confirm one of these with its operator, then set it as %s or add its key to %s."
            .formatted(
                isConfigured
                    ? "No host key of %s is a configured one: its keys have changed, or this is another server."
                        .formatted(settings)
                    : "No host key is configured for %s.".formatted(settings),
                keys,
                SftpOptions.HOST_KEY_FINGERPRINT,
                SftpOptions.KNOWN_HOSTS_FILE));
  }

  /** SSHD's matching of known hosts, on text instead of a local file. */
  private static final class KnownHosts extends KnownHostsServerKeyVerifier {
    private final List<HostEntryPair> entries = new ArrayList<>();

    KnownHosts(String text) {
      super(RejectAllServerKeyVerifier.INSTANCE, Path.of("unused"));
      text.lines().forEach(this::addEntry);
    }

    private void addEntry(String line) {
      try {
        KnownHostEntry entry = KnownHostEntry.parseKnownHostEntry(line);
        if (entry != null) {
          entries.add(
              new HostEntryPair(
                  entry, resolveHostKey(null, entry, PublicKeyEntryResolver.UNSUPPORTED)));
        }
      } catch (IOException | GeneralSecurityException | RuntimeException e) {
        // As in OpenSSH, an invalid line does not invalidate the other hosts.
        log.warn("Ignoring a line of {}: {}", SftpOptions.KNOWN_HOSTS_FILE, e.toString());
      }
    }

    @Override
    public boolean verifyServerKey(ClientSession session, SocketAddress address, PublicKey key) {
      return !entries.isEmpty() && acceptKnownHostEntries(session, address, key, entries);
    }
  }
}
