package dev.longshore.format.schema;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.UnreadableFileException;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.TaskRunner;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.format.scan.ScanTask;
import dev.longshore.format.scan.SplitInput;
import dev.longshore.format.scan.SplitOpener;
import dev.longshore.format.scan.SplitPlanner;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.spark.sql.types.StructType;

/** Samples files on the driver's threads if they are few and small, and otherwise as tasks. */
record InferenceRunner(TaskRunner taskRunner, Options options, SplitOpenerFactory openers) {
  private static final long MAX_DRIVER_BYTES = 32L << 20;
  private static final int MAX_DRIVER_FILES = 2000;
  private static final long MAX_TASK_BYTES = 128L << 20;
  private static final int REMOTE_THREADS = 32;

  /** Lower than the limit for reads, because sampling often needs only a header or a footer. */
  private static final long MAX_PREFETCH_BYTES = 1L << 20;

  private static final Executor THREADS = Futures.createThreadPool("inference", REMOTE_THREADS);

  /** Returns the merged sample, in which the columns of older files come first. */
  StructType sampleFiles(SchemaInferrer inferrer, List<FileInfo> files) throws IOException {
    List<FileSplit> splits = toOrderedSplits(files);
    long bytes = inferrer.readsContent() ? files.stream().mapToLong(FileInfo::size).sum() : 0;
    TaskSampler sampler = createSampler(inferrer);
    List<StructType> samples =
        bytes <= MAX_DRIVER_BYTES && splits.size() <= MAX_DRIVER_FILES
            ? sampleOnDriver(sampler, splits)
            : taskRunner.runTasks(
                planTasks(inferrer, splits, taskRunner.getParallelism()), sampler::sampleTask);
    return samples.stream().reduce(StructTypes.EMPTY, inferrer::mergeSamples);
  }

  /** Like {@link #sampleFiles}, for an inferrer that reads only the start of each file. */
  StructType sampleHeads(SchemaInferrer inferrer, List<FileInfo> files) throws IOException {
    int threadCount = isLocal() ? Runtime.getRuntime().availableProcessors() : REMOTE_THREADS;
    List<ScanTask> tasks = SplitPlanner.groupWholeFiles(toOrderedSplits(files), threadCount);
    return runOnDriver(createSampler(inferrer), tasks).stream()
        .reduce(StructTypes.EMPTY, inferrer::mergeSamples);
  }

  private static List<FileSplit> toOrderedSplits(List<FileInfo> files) {
    List<FileSplit> splits = new ArrayList<>();
    files.stream()
        .filter(file -> file.size() > 0)
        .sorted(Comparator.comparingLong(FileInfo::modificationTime).thenComparing(FileInfo::key))
        .forEachOrdered(file -> splits.add(FileSplit.ofWholeFile(splits.size(), file)));
    return splits;
  }

  private TaskSampler createSampler(SchemaInferrer inferrer) {
    boolean skipsCorruptFiles =
        options.get(SourceOptions.IGNORE_CORRUPT_FILES)
            || options.isSet(FormatOptions.BAD_RECORDS_PATH);
    return new TaskSampler(inferrer, openers, skipsCorruptFiles);
  }

  private boolean isLocal() throws IOException {
    return openers.getSplitOpener().store().getRoot().isLocal();
  }

  private List<StructType> sampleOnDriver(TaskSampler sampler, List<FileSplit> files)
      throws IOException {
    // On a remote store the cost is request latency, which depends on the number of files.
    List<ScanTask> tasks =
        isLocal()
            ? planTasks(sampler.inferrer(), files, Runtime.getRuntime().availableProcessors())
            : SplitPlanner.groupWholeFiles(files, REMOTE_THREADS);
    return runOnDriver(sampler, tasks);
  }

  private static List<StructType> runOnDriver(TaskSampler sampler, List<ScanTask> tasks)
      throws IOException {
    List<CompletableFuture<StructType>> futures = new ArrayList<>();
    for (ScanTask task : tasks) {
      futures.add(Futures.supplyAsync(THREADS, () -> sampler.sampleTask(task)));
    }
    List<StructType> samples = new ArrayList<>();
    for (CompletableFuture<StructType> future : futures) {
      samples.add(Futures.awaitResult(future));
    }
    return samples;
  }

  private List<ScanTask> planTasks(SchemaInferrer inferrer, List<FileSplit> files, int parallelism)
      throws IOException {
    return inferrer.readsContent()
        ? new SplitPlanner(
                openers.getSplitOpener(), inferrer::canSplit, parallelism, MAX_TASK_BYTES)
            .planTasks(files)
        : SplitPlanner.groupWholeFiles(files, parallelism);
  }

  private record TaskSampler(
      SchemaInferrer inferrer, SplitOpenerFactory openers, boolean skipsCorruptFiles)
      implements Serializable {

    StructType sampleTask(ScanTask task) throws IOException {
      SplitOpener opener = openers.getSplitOpener();
      StructType merged = StructTypes.EMPTY;
      StructType previous = StructTypes.EMPTY;
      for (FileSplit split : task.splits()) {
        StructType next = sampleOrSkipSplit(opener, split);
        merged = next.equals(previous) ? merged : inferrer.mergeSamples(merged, next);
        previous = next;
      }
      return merged;
    }

    private StructType sampleOrSkipSplit(SplitOpener opener, FileSplit split) throws IOException {
      try {
        return sampleSplit(opener, split);
      } catch (FileNotFoundException | FileChangedException | UnreadableFileException e) {
        // The read of this file applies the options for missing, changed and unreadable files.
        return StructTypes.EMPTY;
      } catch (CorruptFileException e) {
        if (skipsCorruptFiles) {
          return StructTypes.EMPTY;
        }
        throw new CloudFilesException(
            ErrorCode.CF_FAILED_TO_INFER_SCHEMA_OTHER,
            "Cannot infer a schema from %s: %s. Check %s, or exclude the file with %s or %s."
                .formatted(
                    opener.store().getRoot().withKey(split.file().key()),
                    e.getMessage(),
                    SourceOptions.FORMAT,
                    SourceOptions.PATH_GLOB_FILTER,
                    SourceOptions.IGNORE_CORRUPT_FILES),
            e);
      }
    }

    private StructType sampleSplit(SplitOpener opener, FileSplit split) throws IOException {
      try (SplitInput input = opener.openSplit(split, MAX_PREFETCH_BYTES)) {
        try {
          return inferrer.sampleFile(input);
        } catch (IOException | RuntimeException e) {
          // Closing throws any store failure, which takes precedence over the resulting parse
          // error.
          input.close();
          throw e;
        }
      }
    }
  }
}
