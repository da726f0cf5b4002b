package dev.longshore.sftp.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.testing.ServerProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.keyprovider.FileKeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.command.AbstractCommandSupport;
import org.apache.sshd.server.command.Command;
import org.apache.sshd.server.subsystem.SubsystemFactory;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/**
 * An SFTP server on loopback, with throwaway keys from OpenSSH's {@code ssh-keygen}. OpenSSH's
 * {@code sftp-server} answers the requests. SSHD handles the login, because OpenSSH's {@code sshd}
 * needs system accounts.
 */
public final class SftpServer implements AutoCloseable {
  public static final List<String> HOST_KEY_TYPES = List.of("ed25519", "ecdsa", "rsa");
  public static final String USER = "ann";

  /** May look files up, but open no file or directory. */
  public static final String DENIED_USER = "denied";

  /** Is served by SSHD's own SFTP implementation. */
  public static final String SSHD_USER = "bob@example.com";

  public final List<String> receivedPasswords = new CopyOnWriteArrayList<>();

  private final String password = "p${user.name} " + UUID.randomUUID();
  private final List<PublicKey> authorizedKeys = new CopyOnWriteArrayList<>();
  private final SshServer server = SshServer.setUpDefaultServer();
  private final Path keyDirectory;
  private final String privateKey;

  /** Starts a server that keeps its keys in {@code keyDirectory}, a temporary directory. */
  public SftpServer(Path keyDirectory) throws IOException {
    this.keyDirectory = keyDirectory;
    List<Path> hostKeys = new ArrayList<>();
    for (String type : HOST_KEY_TYPES) {
      hostKeys.add(keyDirectory.resolve(type));
      runProgram("ssh-keygen", "-qN", "", "-t", type, "-f", hostKeys.getLast().toString());
    }
    privateKey = createUserKey("", "-t", "ed25519");
    server.setHost("127.0.0.1");
    server.setKeyPairProvider(new FileKeyPairProvider(hostKeys));
    server.setPublickeyAuthenticator(
        (_, key, _) -> KeyUtils.findMatchingKey(key, authorizedKeys) != null);
    server.setPasswordAuthenticator(
        (_, received, _) -> receivedPasswords.add(received) && received.equals(password));
    server.setSubsystemFactories(List.of(new Subsystem()));
    server.start();
  }

  /** Generates and authorizes a key with these {@code ssh-keygen} arguments; returns its text. */
  public String createUserKey(String passphrase, String... arguments) throws IOException {
    Path key = Files.createTempDirectory(keyDirectory, "user").resolve("key");
    List<String> allArguments = new ArrayList<>(List.of("-qN", passphrase, "-f", key.toString()));
    allArguments.addAll(List.of(arguments));
    runProgram("ssh-keygen", allArguments.toArray(String[]::new));
    try {
      authorizedKeys.add(KeyUtils.loadPublicKey(Path.of(key + ".pub")));
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
    return Files.readString(key);
  }

  public int getPort() {
    return server.getPort();
  }

  public String getUrl(String user, Path path) {
    return "sftp://%s@127.0.0.1:%d%s".formatted(user, getPort(), path);
  }

  public String getPassword() {
    return password;
  }

  public String getPrivateKey() {
    return privateKey;
  }

  public String getFingerprint(String hostKeyType) throws IOException {
    return runProgram("ssh-keygen", "-lf", keyDirectory.resolve(hostKeyType + ".pub").toString())
        .split(" ")[1];
  }

  /** Returns the line of a known hosts file with a hashed host name, as OpenSSH writes it. */
  public String getKnownHostsLine(String hostKeyType) throws IOException {
    return runProgram(
        "ssh-keyscan", "-qH", "-T", "120", "-t", hostKeyType, "-p", "" + getPort(), "127.0.0.1");
  }

  /** Returns the source options that log in with a key. */
  public Map<String, String> getOptions() throws IOException {
    return Map.of(
        "cloudFiles.sftp.privateKey",
        privateKey,
        "cloudFiles.sftp.hostKeyFingerprint",
        getFingerprint("ed25519"));
  }

  private static String runProgram(String name, String... arguments) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(ServerProcess.getToolPath("openssh/bin/" + name));
    builder.command().addAll(List.of(arguments));
    Process program = builder.redirectErrorStream(true).start();
    String output = new String(program.getInputStream().readAllBytes(), UTF_8);
    if (program.onExit().join().exitValue() != 0) {
      throw new IOException(name + " failed: " + output);
    }
    return output;
  }

  @Override
  public void close() throws IOException {
    server.stop(true);
  }

  private static final class Subsystem implements SubsystemFactory {
    @Override
    public String getName() {
      return SftpSubsystemFactory.NAME;
    }

    @Override
    public Command createSubsystem(ChannelSession channel) throws IOException {
      String user = channel.getSession().getUsername();
      if (user.equals(SSHD_USER)) {
        return new SftpSubsystemFactory().createSubsystem(channel);
      }
      ProcessBuilder builder =
          new ProcessBuilder(ServerProcess.getToolPath("openssh/libexec/sftp-server"));
      if (user.equals(DENIED_USER)) {
        builder.command().addAll(List.of("-P", "open,opendir"));
      }
      return new ProcessCommand(builder.redirectError(ProcessBuilder.Redirect.DISCARD).start());
    }
  }

  /** Connects a channel to a process, which ends with its input. */
  private static final class ProcessCommand extends AbstractCommandSupport {
    private final Process process;

    ProcessCommand(Process process) {
      super("sftp-server", null);
      this.process = process;
    }

    @Override
    public void run() {
      Thread.ofPlatform()
          .daemon()
          .start(() -> copyBytes(process.getInputStream(), getOutputStream()));
      copyBytes(getInputStream(), process.getOutputStream());
      process.destroy();
    }

    private static void copyBytes(InputStream from, OutputStream to) {
      byte[] buffer = new byte[1 << 16];
      try {
        for (int count; (count = from.read(buffer)) > 0; to.flush()) {
          to.write(buffer, 0, count);
        }
      } catch (IOException closed) {
        // The client has disconnected.
      }
    }
  }
}
