package dev.longshore.aws.s3;

import java.net.URI;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Distinguishes AWS service endpoints from emulators and third-party stores. */
public final class AmazonHosts {
  private static final Pattern DOMAINS =
      Pattern.compile("(?i).*\\.(amazonaws\\.com(\\.cn)?|amazonaws\\.eu|api\\.aws)");

  /** Hosts under Amazon's domains that run a customer's own server. */
  private static final Pattern CUSTOMER_HOSTS =
      Pattern.compile("(?i)\\.(elb|compute|compute-1|execute-api|vpce-svc-\\w+)\\.");

  private static final Pattern REGION =
      Pattern.compile("(?:^|\\.)([a-z]{2,4}(?:-[a-z]+)+-\\d+)\\.");

  private AmazonHosts() {}

  /** Returns the region of an AWS endpoint. Legacy global endpoints map to us-east-1. */
  public static Optional<String> findRegion(URI endpoint) {
    if (!isAmazonHost(endpoint)) {
      return Optional.empty();
    }
    Matcher region = REGION.matcher(endpoint.getAuthority());
    return Optional.of(region.find() ? region.group(1) : "us-east-1");
  }

  public static boolean isAmazonHost(URI endpoint) {
    return endpoint.getHost() != null
        && DOMAINS.matcher(endpoint.getHost()).matches()
        && !CUSTOMER_HOSTS.matcher(endpoint.getHost()).find();
  }
}
