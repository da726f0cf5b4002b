package dev.longshore.format.shim;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.package$;

/** A major and minor version of Spark, such as 4.1. */
public record SparkVersion(int major, int minor) {
  private static final SparkVersion MIN_SUPPORTED = new SparkVersion(3, 5);
  private static final SparkVersion MAX_SUPPORTED = new SparkVersion(4, 3);
  private static final Pattern VERSION_PATTERN = Pattern.compile("(\\d+)\\.(\\d+).*");

  public static final SparkVersion CURRENT = parse(package$.MODULE$.SPARK_VERSION());

  static SparkVersion parse(String version) {
    Matcher matcher = VERSION_PATTERN.matcher(version);
    return matcher.matches()
        ? new SparkVersion(Integer.parseInt(matcher.group(1)), Integer.parseInt(matcher.group(2)))
        : new SparkVersion(0, 0);
  }

  public boolean isAtLeast(int otherMajor, int otherMinor) {
    return major != otherMajor ? major > otherMajor : minor >= otherMinor;
  }

  public boolean isSupported() {
    return isAtLeast(MIN_SUPPORTED.major, MIN_SUPPORTED.minor)
        && MAX_SUPPORTED.isAtLeast(major, minor);
  }

  /** Longshore uses Spark's internals, so an untested version could fail with linkage errors. */
  public void requireSupported() {
    if (!isSupported()) {
      throw createUnsupportedVersionError("Longshore does not run on Spark %s.".formatted(this));
    }
  }

  /** Rejects {@code option} on Spark 3.5, which lacks the classes that it needs. */
  public void requireSpark4(String option) {
    if (!isAtLeast(4, 0)) {
      throw new CloudFilesException(
          ErrorCode.CF_UNSUPPORTED_SPARK_VERSION,
          "%s does not work on Spark %s. Use Spark 4, or remove the option."
              .formatted(option, this));
    }
  }

  public static CloudFilesException createMissingMemberError(String member) {
    return createUnsupportedVersionError(
        "This build of Spark %s has no member that matches %s.".formatted(CURRENT, member));
  }

  private static CloudFilesException createUnsupportedVersionError(String problem) {
    return new CloudFilesException(
        ErrorCode.CF_UNSUPPORTED_SPARK_VERSION,
        "%s Use Apache Spark %s to %s.".formatted(problem, MIN_SUPPORTED, MAX_SUPPORTED));
  }

  @Override
  public String toString() {
    return major + "." + minor;
  }
}
