package dev.longshore.azure.testing;

import dev.longshore.core.Futures;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A certificate for the loopback names, made once for the JVM. */
public final class TestCertificate {
  static final String PASSWORD = "loopback";
  private static final Path FILE = generateKeyStore();

  private TestCertificate() {}

  /** HTTP clients made from now on trust this certificate, and no other. */
  public static void installAsTrusted() {
    try {
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(KeyStore.getInstance(FILE.toFile(), PASSWORD.toCharArray()));
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      SSLContext.setDefault(context);
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  static Path getFile() {
    return FILE;
  }

  private static Path generateKeyStore() {
    Path file = Path.of(System.getProperty("java.io.tmpdir"), UUID.randomUUID() + ".pfx");
    file.toFile().deleteOnExit();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=loopback"));
    command.addAll(List.of("-ext", "san=ip:127.0.0.1,dns:harbour.blob.core.test"));
    command.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
    Futures.callUnchecked(() -> new ProcessBuilder(command).start().onExit().join());
    return file;
  }
}
