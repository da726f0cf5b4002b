package dev.longshore.format.schema;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.options.Option;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.format.SessionSettings;
import java.io.IOException;
import java.util.List;

/** The limits on a stream's first inference sample, from the session settings. */
record SampleSize(int maxFiles, long maxBytes) {
  private static final String PREFIX = "spark.databricks.cloudFiles.schemaInference.sampleSize.";
  private static final Option<Integer> FILES =
      Option.ofInteger(PREFIX + "numFiles", 1).withDefault("1000");
  private static final Option<Long> BYTES =
      Option.ofByteSize(PREFIX + "numBytes").withDefault("50gb");

  static SampleSize of(SessionSettings settings) {
    return new SampleSize(getSetting(settings, FILES), getSetting(settings, BYTES));
  }

  List<FileInfo> listSampleFiles(SampleFileLister files) throws IOException {
    return files.listNewestFiles(maxFiles, maxBytes);
  }

  private static <T> T getSetting(SessionSettings settings, Option<T> option) {
    String value = settings.get(option.getKey(), requireNonNull(option.defaultValue()));
    return Options.NONE.with(option.getKey(), value).get(option);
  }
}
