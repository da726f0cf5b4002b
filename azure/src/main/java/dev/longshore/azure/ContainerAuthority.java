package dev.longshore.azure;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.Location;

/**
 * The authority of an Azure path: {@code container@account.dfs.core.windows.net}.
 *
 * @param host the account's host, as written
 */
record ContainerAuthority(String name, String host) {
  static ContainerAuthority of(Location location) {
    String[] parts = location.authority().split("@", -1);
    if (parts.length != 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_AZURE_PATH,
          "Cannot find a container and an account in %s. Write it as %s://CONTAINER@ACCOUNT.%s/DIRECTORY."
              .formatted(
                  location,
                  location.scheme(),
                  (location.scheme().startsWith("abfs") ? "dfs" : "blob") + ".core.windows.net"));
    }
    return new ContainerAuthority(parts[0], parts[1]);
  }

  String getAccountName() {
    return host.split("\\.", 2)[0];
  }

  /** Returns the account's host name for the {@code blob}, {@code dfs} or {@code queue} service. */
  String getServiceHost(String service) {
    return host.replaceFirst("\\.(dfs|blob)\\.", "." + service + ".");
  }
}
