package dev.longshore.core.options;

import java.util.List;
import java.util.stream.Stream;

/** Options for {@code sftp://} sources. */
public final class SftpOptions {
  public static final Option<String> PASSWORD =
      Option.ofSecret("cloudFiles.sftp.password")
          .withDescription("The password of the user in the path.");

  public static final Option<String> PRIVATE_KEY =
      Option.ofSecret("cloudFiles.sftp.privateKey")
          .withDescription("The text of the user's private key, in OpenSSH or PEM format.");

  public static final Option<String> PRIVATE_KEY_PASSPHRASE =
      Option.ofSecret("cloudFiles.sftp.privateKeyPassphrase")
          .withDescription("The passphrase of that key, if it is encrypted.");

  public static final Option<List<String>> HOST_KEY_FINGERPRINT =
      Option.of(
              "cloudFiles.sftp.hostKeyFingerprint",
              "SHA256: and 43 Base64 characters, or several of those with commas",
              SftpOptions::parseFingerprints)
          .withDescription(
              "The fingerprint of the server's host key, as `ssh-keygen -l` prints it.");

  public static final Option<String> KNOWN_HOSTS_FILE =
      Option.ofPath("cloudFiles.sftp.knownHostsFile")
          .withDescription(
              "A file of host keys in OpenSSH's format, which the driver and all executors can"
                  + " read. This or the fingerprint is required.");

  private SftpOptions() {}

  private static List<String> parseFingerprints(String text) {
    List<String> fingerprints =
        Stream.of(text.split(",", -1)).map(part -> part.strip().replaceFirst("=$", "")).toList();
    ValueParsers.checkArgument(
        fingerprints.stream().allMatch(part -> part.matches("SHA256:[A-Za-z0-9+/]{43}")));
    return fingerprints;
  }
}
