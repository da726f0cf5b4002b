package dev.longshore.core.batch;

import dev.longshore.core.Futures;
import dev.longshore.core.ledger.LedgerFileFormat;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The task reports in a source's checkpoint directory, which exist until their batch's commit. */
public final class TaskReportStore {
  private static final Logger LOG = LoggerFactory.getLogger(TaskReportStore.class);
  private static final Pattern FILE_NAME =
      Pattern.compile("(\\d{1,18})-(\\d{1,18})-(\\d{1,18})-[0-9a-f]{32}");

  private final FileStore store;
  private final Location directory;
  private final Executor executor;

  /** A report file and the attempt in its name. */
  public record ReportFile(String key, BatchAttempt attempt) {}

  public TaskReportStore(FileStore store, Location sourceDirectory, Executor executor) {
    this.store = store;
    this.directory = sourceDirectory.resolve("reports/");
    this.executor = executor;
  }

  static String createFileName(BatchAttempt attempt) {
    String id = UUID.randomUUID().toString().replace("-", "");
    return attempt.start() + "-" + attempt.end() + "-" + attempt.writerEpoch() + "-" + id;
  }

  public TaskReportWriter createWriter(BatchAttempt attempt) {
    return new TaskReportWriter(directory, attempt);
  }

  /** Lists the reports of the batches that end at or before this sequence number. */
  public List<ReportFile> listFiles(long maxEnd) throws IOException {
    List<ReportFile> files = new ArrayList<>();
    for (FileInfo file : store.listChildren(directory.key()).files()) {
      Matcher name = FILE_NAME.matcher(Keys.getName(file.key()));
      if (name.matches() && Long.parseLong(name.group(2)) <= maxEnd) {
        BatchAttempt attempt =
            new BatchAttempt(
                Long.parseLong(name.group(1)),
                Long.parseLong(name.group(2)),
                Long.parseLong(name.group(3)));
        files.add(new ReportFile(file.key(), attempt));
      }
    }
    return files;
  }

  /** Omits a file that no longer exists: only a driver that has recorded its commit deletes it. */
  public Map<BatchAttempt, List<TaskReport>> readReports(List<ReportFile> files)
      throws IOException {
    Map<BatchAttempt, List<TaskReport>> reports = new HashMap<>();
    Futures.forEach(
        executor,
        files,
        file -> {
          Optional<byte[]> content = store.readFile(file.key());
          if (content.isPresent()) {
            TaskReport report =
                LedgerFileFormat.decodeFile(
                    store.getLocation(file.key()), content.get(), TaskReportCodec::decodeReport);
            synchronized (reports) {
              reports.computeIfAbsent(file.attempt(), attempt -> new ArrayList<>()).add(report);
            }
          }
        });
    return reports;
  }

  /** A file that is not deleted here is listed and deleted again after the next commit. */
  public void deleteInBackground(List<ReportFile> files) {
    for (ReportFile file : files) {
      executor.execute(() -> {
        try {
          store.deleteFile(file.key());
        } catch (IOException e) {
          LOG.info("Cannot delete {}: {}", store.getLocation(file.key()), e.toString());
        }
      });
    }
  }
}
