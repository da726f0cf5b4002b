package dev.longshore.sftp;

import java.security.Provider;
import java.time.Duration;
import java.util.Map;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.common.util.security.bouncycastle.BouncyCastleSecurityProviderRegistrar;
import org.apache.sshd.core.CoreModuleProperties;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/** Creates the SSH client, which reads nothing from {@code ~/.ssh}. */
final class SshClients {
  /** Limits each request, the connection and the login. An idle connection closes after it. */
  static final Duration TIMEOUT = Duration.ofSeconds(60);

  private SshClients() {}

  /** Returns a started client. Its threads are daemons. */
  static SshClient startClient() {
    registerSecurityProvider();
    SshClient client = SshClient.setUpDefaultClient();
    client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
    client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
    client.setServerKeyVerifier(
        (session, address, key) -> getVerifier(session).verifyServerKey(session, address, key));
    client.addSessionListener(
        new SessionListener() {
          @Override
          public void sessionNegotiationOptionsCreated(
              Session session, Map<KexProposalOption, String> proposal) {
            getVerifier((ClientSession) session).adjustProposal(proposal);
          }
        });
    CoreModuleProperties.IDLE_TIMEOUT.set(client, TIMEOUT);
    CoreModuleProperties.TCP_NODELAY.set(client, true);
    client.start();
    return client;
  }

  /** Must precede any other use of SSHD. Idempotent. */
  static void registerSecurityProvider() {
    SecurityUtils.setDefaultProviderChoice(
        SecurityUtils.registerSecurityProvider(new PrivateRegistrar()));
  }

  private static HostKeyVerifier getVerifier(ClientSession session) {
    return session.getConnectionContext().getAttribute(HostKeyVerifier.ATTRIBUTE);
  }

  /**
   * Keeps the relocated Bouncy Castle out of the JVM's provider list, where it would take the name
   * of the application's own copy.
   */
  private static final class PrivateRegistrar extends BouncyCastleSecurityProviderRegistrar {
    private final Provider provider = new BouncyCastleProvider();

    @Override
    public boolean isNamedProviderUsed() {
      return false;
    }

    @Override
    public Provider getSecurityProvider() {
      return provider;
    }
  }
}
