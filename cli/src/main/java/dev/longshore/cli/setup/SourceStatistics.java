package dev.longshore.cli.setup;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.ProgressIndicator;
import dev.longshore.cli.state.CostEstimator;
import dev.longshore.core.discovery.ListingEstimate;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.listing.SourceLister;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.ObjectStore;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** The size and arrival rate of a source, estimated from a bounded listing. */
final class SourceStatistics {
  private static final long MAX_LISTED_FILES = 1_000_000;
  private static final Duration MONTH = Duration.ofDays(30);

  private final FileFilter fileFilter;
  private final long monthAgo = System.currentTimeMillis() - MONTH.toMillis();
  private final LongSummaryStatistics sizes = new LongSummaryStatistics();
  private long lastMonthFileCount;
  private @Nullable FileInfo sampleFile;

  SourceStatistics(FileFilter fileFilter) {
    this.fileFilter = fileFilter;
  }

  /** Lists the source and returns a summary. */
  String listSource(ProgressIndicator progress) throws IOException {
    SourceLister.visitFiles(fileFilter, files -> addFiles(files, progress));
    if (sizes.getCount() == 0 && !fileFilter.sourceExists()) {
      throw new CommandException(
          "The source %s does not exist.".formatted(Formatters.formatPath(fileFilter.getBase())));
    }
    return "%s%s (%s), %s of them from the last 30 days"
        .formatted(
            sizes.getCount() >= MAX_LISTED_FILES ? "at least " : "",
            Formatters.formatCount(sizes.getCount(), "file"),
            Formatters.formatSize(sizes.getSum()),
            Formatters.formatNumber(lastMonthFileCount));
  }

  private synchronized boolean addFiles(List<FileInfo> files, ProgressIndicator progress) {
    for (FileInfo file : files) {
      sizes.accept(file.size());
      lastMonthFileCount += file.modificationTime() >= monthAgo ? 1 : 0;
      sampleFile = sampleFile == null && file.size() > 0 ? file : sampleFile;
    }
    progress.updateProgress(sizes.getCount(), MAX_LISTED_FILES);
    return sizes.getCount() < MAX_LISTED_FILES;
  }

  /** Reads the first byte of one file and returns its path. */
  synchronized String readSampleFile() throws IOException {
    if (sampleFile == null) {
      return "no file to read";
    }
    try (InputStream content = fileFilter.getStore().openFile(sampleFile, 0)) {
      content.readNBytes(1);
    }
    return Formatters.formatPath(fileFilter.getStore().getLocation(sampleFile.key()));
  }

  /** Recommends a discovery mode for a stream that polls every {@code pollInterval}. */
  synchronized ModeRecommendation recommendMode(Duration pollInterval, boolean canNotify) {
    double polls =
        (double) Duration.ofHours(1).toMillis() / Math.max(pollInterval.toMillis(), 1000);
    int pageSize =
        fileFilter.getStore() instanceof ObjectStore objects ? objects.getPageSize() : 1000;
    ListingEstimate listing = new ListingEstimate(sizes.getCount(), pageSize);
    double listed =
        CostEstimator.estimateListingCost(
            fileFilter.getBase(), listing.estimateCallsPerHour(polls));
    // Notification mode also runs one full listing per day.
    double queued =
        CostEstimator.estimateQueueCost(polls, lastMonthFileCount)
            + CostEstimator.estimateListingCost(
                fileFilter.getBase(), listing.getPageCount() / 24.0);
    return new ModeRecommendation(listed, canNotify ? queued : null);
  }
}
