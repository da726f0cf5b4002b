package dev.longshore.table.load;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.store.FileInfo;
import dev.longshore.format.schema.ResolvedSchema;
import dev.longshore.format.schema.SampleFileLister;
import dev.longshore.format.schema.SchemaChange;
import dev.longshore.format.schema.SchemaResolver;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The stream's current schema, which a batch may confirm, replace or evolve. */
final class StreamSchema {
  private final LoadSource source;
  private final SchemaResolver resolver;
  private final Set<String> newColumns = new LinkedHashSet<>();
  private ResolvedSchema current;

  /** The files from which the first schema is inferred; null if they were not listed here. */
  private @Nullable List<FileInfo> sample;

  /** Whether the schema is from the heads of the sampled files, and is not stored yet. */
  private boolean isProvisional;

  StreamSchema(LoadSource source, boolean isFirstRun, boolean skipsCorruptFiles)
      throws IOException {
    this.source = source;
    resolver = source.createSchemaResolver(skipsCorruptFiles);
    Optional<ResolvedSchema> provisional = Optional.empty();
    if (isFirstRun && source.infersSchema()) {
      sample = resolver.listSampleFiles(source.getLister());
      provisional = resolver.inferProvisional(sample);
    }
    isProvisional = provisional.isPresent();
    current = provisional.isPresent() ? provisional.get() : resolveSchema();
  }

  ResolvedSchema getCurrent() {
    return current;
  }

  /** Returns the paths of the fields that this run has added. */
  List<String> getNewColumns() {
    return List.copyOf(newColumns);
  }

  /** Infers from the whole sample now, unless reading {@code batch} can confirm the schema. */
  void prepareBatch(List<FileInfo> batch) throws IOException {
    if (isProvisional) {
      Map<String, FileInfo> byKey = new HashMap<>();
      batch.forEach(file -> byKey.put(file.key(), file));
      if (!requireNonNull(sample).stream()
          .allMatch(
              file -> byKey.containsKey(file.key()) && byKey.get(file.key()).isSameVersion(file))) {
        discardProvisional();
      }
    }
  }

  /**
   * Stores a provisional schema if every file was read with it, and otherwise infers again.
   *
   * @return false if the schema was replaced, so that the batch must be read again
   */
  boolean confirmSchema(boolean wasBatchFullyRead) throws IOException {
    if (!isProvisional) {
      return true;
    } else if (!wasBatchFullyRead) {
      discardProvisional();
      return false;
    }
    StructType used = current.getFullSchema();
    current = resolver.storeProvisional(current);
    isProvisional = false;
    // Another stream may have stored its schema in the same location first.
    return used.equals(current.getFullSchema());
  }

  void evolveSchema(List<FileInfo> batch) throws IOException {
    ResolvedSchema known = current;
    resolver.evolveSchema(known, batch);
    current = resolveSchema();
    newColumns.addAll(SchemaChange.from(known.data(), current.data()).added());
  }

  private void discardProvisional() throws IOException {
    current = resolveSchema();
    isProvisional = false;
  }

  private ResolvedSchema resolveSchema() throws IOException {
    return resolver.resolveForStream(
        source.getDeclaredSchema(), sample == null ? source.getLister() : new ListedSample(sample));
  }

  /** Avoids a second listing of the source. */
  private record ListedSample(List<FileInfo> files) implements SampleFileLister {
    @Override
    public List<FileInfo> listNewestFiles(int maxFiles, long maxBytes) {
      return files;
    }

    @Override
    public List<FileInfo> listLayoutSample() {
      return files;
    }
  }
}
