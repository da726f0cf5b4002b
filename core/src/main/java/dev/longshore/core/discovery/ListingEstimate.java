package dev.longshore.core.discovery;

/** The cost of the default listing mode for a source with this many files. */
public record ListingEstimate(long files, int pageSize) {
  /** The range after the highest key, and a check for new partition directories. */
  private static final int ACTIVE_RANGE_CALLS_PER_POLL = 2;

  /** The requests of one full listing. */
  public long getPageCount() {
    return Math.max(1, (files + pageSize - 1) / pageSize);
  }

  /** Whether each poll lists everything. */
  public boolean isSmall() {
    return getPageCount() <= ListingFileEnumerator.SMALL_SOURCE_PAGES;
  }

  public double estimateCallsPerHour(double pollsPerHour) {
    return isSmall()
        ? pollsPerHour * getPageCount()
        : pollsPerHour * ACTIVE_RANGE_CALLS_PER_POLL
            + Math.max(
                (double) getPageCount(),
                Math.min(
                    pollsPerHour * getPageCount(),
                    60.0 * ListingFileEnumerator.BACKFILL_PAGES_PER_MINUTE));
  }
}
