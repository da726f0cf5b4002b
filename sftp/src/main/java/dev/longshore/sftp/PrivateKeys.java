package dev.longshore.sftp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.SftpOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.util.security.SecurityUtils;

/** Parses the text of a private key. No error contains any part of it. */
final class PrivateKeys {
  private static final Pattern PEM_BLOCK =
      Pattern.compile(
          "(-----BEGIN [A-Z ]*PRIVATE KEY-----)(.*?)(-----END [A-Z ]*PRIVATE KEY-----)",
          Pattern.DOTALL);

  private PrivateKeys() {}

  static KeyPair parseKey(String text, Optional<String> passphrase) {
    // Secret stores and environment files often escape line breaks, or replace them with spaces.
    Matcher block = PEM_BLOCK.matcher(text.replace("\\r", "").replace("\\n", "\n"));
    if (!block.find()) {
      throw createKeyError(
          text.contains("PuTTY-User-Key-File")
              ? "it is in PuTTY's format. Convert it with puttygen KEY.ppk -O private-openssh"
              : "it has no BEGIN and END PRIVATE KEY lines. Pass the text of the private key, not its path or the public key");
    }
    String body = block.group(2).replaceAll("(?<!:)\\s+", "\n");
    String pem = block.group(1) + body + block.group(3) + "\n";
    try {
      return SecurityUtils.loadKeyPairIdentities(
              null,
              NamedResource.ofName(SftpOptions.PRIVATE_KEY.getKey()),
              new ByteArrayInputStream(pem.getBytes(UTF_8)),
              passphrase.map(FilePasswordProvider::of).orElse(FilePasswordProvider.EMPTY))
          .iterator()
          .next();
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      // The parser's exception is dropped, because its message may quote the key.
      throw createKeyError(
          "it is damaged, or %s is %s"
              .formatted(
                  SftpOptions.PRIVATE_KEY_PASSPHRASE,
                  passphrase.isPresent() ? "wrong" : "needed to decrypt it"));
    }
  }

  private static CloudFilesException createKeyError(String reason) {
    return new CloudFilesException(
        ErrorCode.CF_INVALID_OPTION_VALUE,
        "Cannot use %s: %s.".formatted(SftpOptions.PRIVATE_KEY, reason));
  }
}
