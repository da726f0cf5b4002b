package dev.longshore.cli.state;

import dev.longshore.core.store.Location;
import java.util.Set;

/**
 * Estimates costs from the list prices of S3 Standard, SNS and SQS in us-east-1. Other clouds have
 * similar prices.
 */
public final class CostEstimator {
  public static final double HOURS_PER_MONTH = 720;

  private static final double LIST_REQUEST_PRICE = 0.005 / 1000;
  private static final double QUEUE_REQUEST_PRICE = 0.40 / 1_000_000;

  /** One SNS publish and, at most, one SQS send, receive and delete. */
  private static final double EVENT_PRICE = 0.50 / 1_000_000 + 3 * QUEUE_REQUEST_PRICE;

  private static final Set<String> BILLED_SCHEMES = Set.of("s3", "abfs", "gs");

  private CostEstimator() {}

  /** Returns dollars per month; 0 for a local file system or HDFS. */
  public static double estimateListingCost(Location source, double callsPerHour) {
    boolean isBilled = BILLED_SCHEMES.contains(source.getFileSystemUri().split(":", -1)[0]);
    return isBilled ? callsPerHour * HOURS_PER_MONTH * LIST_REQUEST_PRICE : 0;
  }

  /** Returns dollars per month. */
  public static double estimateQueueCost(double pollsPerHour, long filesPerMonth) {
    return pollsPerHour * HOURS_PER_MONTH * QUEUE_REQUEST_PRICE + filesPerMonth * EVENT_PRICE;
  }
}
