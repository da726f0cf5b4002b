package dev.longshore.aws.access;

import dev.longshore.aws.s3.AwsErrors;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.AwsOptions;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * The IAM permission that a request requires. Requests run through it so that SDK exceptions are
 * translated and an access error names the permission.
 */
public record IamPermission(String action, String resource) {
  private static final Pattern ACCESS_DENIED_CODES =
      Pattern.compile("AccessDenied(Exception)?|AuthorizationError");

  /**
   * Executes a request that the SDK retries.
   *
   * @throws CloudFilesException if the caller lacks this permission
   * @throws HttpStatusException if the service returns any other error
   */
  public <T> T execute(Supplier<T> request) throws IOException {
    try {
      return request.get();
    } catch (AwsServiceException e) {
      HttpStatusException exception = AwsErrors.translateException("call " + this, e);
      if (ACCESS_DENIED_CODES.matcher(exception.getErrorCode()).matches()
          || (exception.getStatusCode() == 403 && exception.hasErrorCode(""))) {
        throw createDeniedException(e);
      }
      throw exception;
    } catch (SdkException | UncheckedIOException e) {
      throw AwsErrors.translateClientException("call " + this, e);
    }
  }

  /** Returns the result of {@code request}, or empty if the resource does not exist. */
  public <T> Optional<T> executeIfExists(Supplier<T> request) throws IOException {
    try {
      return Optional.of(execute(request));
    } catch (HttpStatusException e) {
      if (AwsErrors.isResourceNotFound(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Returns this permission with {@code otherAction} added if {@code isNeeded}. */
  public IamPermission withActionIf(String otherAction, boolean isNeeded) {
    return isNeeded ? new IamPermission(action + " and " + otherAction, resource) : this;
  }

  private CloudFilesException createDeniedException(AwsServiceException response) {
    // The role is assumed lazily, during the first request that needs its credentials.
    boolean isRole = "sts".equalsIgnoreCase(response.awsErrorDetails().serviceName());
    return new CloudFilesException(
        ErrorCode.CF_PERMISSION_DENIED,
        "AWS denied %s. Grant this permission; `longshore doctor` prints the full policy. Response: %s"
            .formatted(
                isRole ? "sts:AssumeRole on " + AwsOptions.ROLE_ARN : this, response.getMessage()),
        response);
  }

  @Override
  public String toString() {
    return action + " on " + resource;
  }
}
