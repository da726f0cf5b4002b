package dev.longshore.aws;

import dev.longshore.aws.access.GenericS3Connector;
import dev.longshore.aws.access.S3Connector;
import dev.longshore.aws.access.S3aConnector;
import dev.longshore.aws.provision.AwsProvisioner;
import dev.longshore.aws.s3.S3FileStore;
import dev.longshore.aws.s3.S3Objects;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.CloudProvider;
import dev.longshore.hadoop.FileSystems;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Provides S3 access through the AWS SDK v2, if the user's {@code hadoop-aws} supplies it. */
public final class AwsCloudProvider implements CloudProvider {
  private static final String S3A_PACKAGE = "org.apache.hadoop.fs.s3a.";
  private static final List<String> SDK_CLASSES =
      List.of(
          "services.s3.S3Client",
          "services.sqs.SqsClient",
          "services.sns.SnsClient",
          "services.sts.StsClient",
          "services.eventbridge.EventBridgeClient",
          "http.apache.ApacheHttpClient");

  @Override
  public Optional<FileStore> findStore(Location location, Configuration hadoop, Options options)
      throws IOException {
    return isS3aOnSdkV2(location, hadoop)
        ? S3FileStore.createIfSupported(location, hadoop)
        : Optional.empty();
  }

  @Override
  public Optional<Provisioner> findProvisioner(
      Location directory, Configuration hadoop, Options options) throws IOException {
    if (!FileSystems.isS3(directory) || S3Objects.isDirectoryBucket(directory.authority())) {
      return Optional.empty();
    }
    checkSdkPresent(directory);
    return AwsProvisioner.createIfSupported(
        ConnectorFactory.of(directory, hadoop), options, directory);
  }

  /** A separate class, so that bytecode verification of the outer class loads no AWS classes. */
  private static final class ConnectorFactory {
    static S3Connector of(Location directory, Configuration hadoop) throws IOException {
      return isS3aOnSdkV2(directory, hadoop)
          ? new S3aConnector(directory, hadoop)
          : new GenericS3Connector(directory, hadoop);
    }
  }

  private static void checkSdkPresent(Location directory) {
    if (!SDK_CLASSES.stream()
        .allMatch(name -> findClass("software.amazon.awssdk." + name).isPresent())) {
      throw new CloudFilesException(
          ErrorCode.CF_EVENT_NOTIFICATION_NOT_SUPPORTED,
          ("Notifications for %s need the AWS SDK v2. Add software.amazon.awssdk:bundle, or its modules"
                  + " s3, sqs, sns, sts, eventbridge and apache-client; or set %s to false.")
              .formatted(directory, NotificationOptions.USE_NOTIFICATIONS));
    }
  }

  /** Checks the file system class, not the scheme: on EMR, {@code s3://} may map to EMRFS. */
  private static boolean isS3aOnSdkV2(Location location, Configuration hadoop) throws IOException {
    if (!FileSystems.isS3(location) || findClass(S3A_PACKAGE + "S3AInternals").isEmpty()) {
      return false;
    }
    Class<?> connector = FileSystems.getFileSystemClass(location, hadoop);
    return findClass(S3A_PACKAGE + "S3AFileSystem")
        .filter(s3a -> s3a.isAssignableFrom(connector))
        .isPresent();
  }

  private static Optional<Class<?>> findClass(String className) {
    try {
      return Optional.of(Class.forName(className, false, AwsCloudProvider.class.getClassLoader()));
    } catch (ClassNotFoundException absent) {
      return Optional.empty();
    }
  }
}
