package dev.longshore.e2e.system;

import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.MotoProxy;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where a stream's source, checkpoint and table are. Names are relative to it. */
interface TestDeployment {
  String getUri(String name);

  void writeFile(String name, String content) throws IOException;

  /** Returns the names of the children of {@code directory}, which need not exist. */
  List<String> listNames(String directory);

  /** Returns the options that select the discovery mode. */
  Map<String, String> getDiscoveryOptions();

  /** Adds the jars and settings that drivers need to access this store. */
  DriverLauncher configureLauncher(DriverLauncher launcher);

  /** A local directory, in directory listing mode. */
  record LocalDeployment(Path root) implements TestDeployment {
    @Override
    public String getUri(String name) {
      return root.resolve(name).toString();
    }

    /** Not atomic, so that a listing can observe a file that is still empty. */
    @Override
    public void writeFile(String name, String content) throws IOException {
      Files.createDirectories(root.resolve(name).getParent());
      Files.writeString(root.resolve(name), content);
    }

    @Override
    public List<String> listNames(String directory) {
      String[] names = root.resolve(directory).toFile().list();
      return names == null ? List.of() : List.of(names);
    }

    @Override
    public Map<String, String> getDiscoveryOptions() {
      return Map.of();
    }

    @Override
    public DriverLauncher configureLauncher(DriverLauncher launcher) {
      return launcher;
    }
  }

  /** A moto bucket, in notification mode with an SQS queue that the stream provisions. */
  record S3Deployment(String bucket) implements TestDeployment {
    private static final MotoProxy PROXY = new MotoProxy();

    private static final Pattern CONNECTOR =
        Pattern.compile("hadoop-aws|/software/amazon/|reactive-streams|httpcomponents|wildfly");

    @Override
    public String getUri(String name) {
      return "s3a://" + bucket + "/" + name;
    }

    @Override
    public void writeFile(String name, String content) {
      Moto.putObject(bucket, name, content);
    }

    @Override
    public List<String> listNames(String directory) {
      return Moto.S3
          .listObjectsV2(request -> request.bucket(bucket).prefix(directory + "/").delimiter("/"))
          .contents()
          .stream()
          .map(object -> object.key().substring(directory.length() + 1))
          .toList();
    }

    @Override
    public Map<String, String> getDiscoveryOptions() {
      return Map.of("cloudFiles.useNotifications", "true", "cloudFiles.region", Moto.REGION);
    }

    @Override
    public DriverLauncher configureLauncher(DriverLauncher launcher) {
      String[] classPath = System.getProperty("java.class.path").split(File.pathSeparator);
      PROXY
          .getS3aSettings()
          .forEach((key, value) -> launcher.withSetting("spark.hadoop." + key, value));
      return launcher
          .withJars(Stream.of(classPath).filter(CONNECTOR.asPredicate()).map(Path::of).toList())
          .withSetting("spark.hadoop.fs.s3a.fast.upload.buffer", "array");
    }
  }
}
