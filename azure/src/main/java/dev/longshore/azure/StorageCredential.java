package dev.longshore.azure;

import com.azure.core.credential.AzureSasCredential;
import com.azure.core.http.policy.AzureSasCredentialPolicy;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.StorageSharedKeyCredentialPolicy;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import java.util.Base64;

/** An account key, SAS or OAuth credential for a storage account. */
final class StorageCredential {
  private final HttpPipelinePolicy signer;
  private final String query;

  private StorageCredential(HttpPipelinePolicy signer, String query) {
    this.signer = signer;
    this.query = query;
  }

  static StorageCredential fromAccountKey(String account, String key) {
    try {
      Base64.getDecoder().decode(key);
    } catch (IllegalArgumentException e) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_CREDENTIALS,
          "The key of the storage account %s is not valid Base64. Check fs.azure.account.key."
              .formatted(account));
    }
    return new StorageCredential(
        new StorageSharedKeyCredentialPolicy(new StorageSharedKeyCredential(account, key)), "");
  }

  static StorageCredential fromSasToken(String token) {
    String sasQuery = token.startsWith("?") ? token.substring(1) : token;
    return new StorageCredential(
        new AzureSasCredentialPolicy(new AzureSasCredential(sasQuery), false), "?" + sasQuery);
  }

  static StorageCredential fromTokenSupplier(Futures.IoSupplier<String> tokens) {
    return new StorageCredential(new BearerTokenPolicy(tokens), "");
  }

  HttpPipelinePolicy getSigningPolicy() {
    return signer;
  }

  /**
   * The request's key or token also authorizes a copy source, but a SAS must be in the source URL.
   */
  String toCopySourceUrl(String blobUrl) {
    return blobUrl + query;
  }
}
