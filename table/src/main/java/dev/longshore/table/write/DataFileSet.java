package dev.longshore.table.write;

import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Names the files of one {@link TableWriter}, and tracks them until they are durable or deleted.
 */
final class DataFileSet {
  private final Location dataDirectory;
  private final Configuration hadoop;
  private final String prefix;
  private final String suffix;
  private final List<DataFileOutput> outputs = new ArrayList<>();
  private final List<DataFile> completeFiles = new ArrayList<>();

  DataFileSet(Location dataDirectory, Configuration hadoop, String prefix, String suffix) {
    this.dataDirectory = dataDirectory;
    this.hadoop = hadoop;
    this.prefix = prefix;
    this.suffix = suffix;
  }

  /** {@code partitionDirectory} is empty or ends with a slash. */
  DataFileOutput createOutput(String partitionDirectory) {
    String relativePath = partitionDirectory + prefix + "-" + outputs.size() + suffix;
    DataFileOutput output = new DataFileOutput(dataDirectory, relativePath, hadoop);
    outputs.add(output);
    return output;
  }

  void addCompleteFile(DataFile file) {
    completeFiles.add(file);
  }

  List<DataFile> awaitCompleteFiles() throws IOException {
    for (DataFileOutput output : outputs) {
      output.awaitSync();
    }
    return List.copyOf(completeFiles);
  }

  /** Tries every file, and then throws the first failure. */
  void deleteFiles() throws IOException {
    IOException failure = null;
    for (DataFileOutput output : outputs) {
      try {
        output.deleteFile();
      } catch (IOException e) {
        failure = failure == null ? e : failure;
      }
    }
    completeFiles.clear();
    if (failure != null) {
      throw failure;
    }
  }
}
