package dev.longshore.table.load;

import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.StreamConfig;
import dev.longshore.format.Format;
import dev.longshore.format.SessionDefaults;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.TaskRunner;
import dev.longshore.format.registry.FormatRegistry;
import dev.longshore.format.scan.SplitPlanner;
import dev.longshore.format.schema.ResolvedSchema;
import dev.longshore.format.schema.SchemaResolver;
import dev.longshore.format.schema.SourceFileIo;
import dev.longshore.format.schema.SourceFileLister;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** A source with its options, and the engine that runs its tasks. */
public final class LoadSource {
  /** Gives data files of about 100 MB for text input. */
  private static final long MAX_TASK_BYTES = 512L << 20;

  private final String loadPath;
  private final Options options;
  private final @Nullable StructType declaredSchema;
  private final SessionSettings session;
  private final TaskRunner taskRunner;
  private final Format format;
  private final FileStoreFactory stores;
  private final SourceFileLister lister;
  private final SourceFileIo fileIo;

  /** Validates the options. {@code hadoop} includes the options, which may be credentials. */
  public LoadSource(
      String loadPath,
      Options provided,
      @Nullable StructType declaredSchema,
      SessionSettings session,
      Configuration hadoop,
      TaskRunner taskRunner)
      throws IOException {
    this.loadPath = loadPath;
    this.options = SessionDefaults.resolveOptions(provided, session::get);
    this.declaredSchema = declaredSchema;
    this.session = session;
    this.taskRunner = taskRunner;
    if (options.get(NotificationOptions.TEARDOWN)) {
      throw LoadSettings.createConflictError(
          "A load cannot set %s. Use `longshore notifications`."
              .formatted(NotificationOptions.TEARDOWN));
    }
    format = FormatRegistry.of(options);
    stores = new HadoopFileStoreFactory(hadoop, options);
    lister = new SourceFileLister(stores, loadPath, options, getTimeZone());
    SerializableConfiguration serializable = new SerializableConfiguration(hadoop);
    fileIo = new SourceFileIo(serializable::value, options, lister.getBaseDirectory());
  }

  Options getOptions() {
    return options;
  }

  @Nullable StructType getDeclaredSchema() {
    return declaredSchema;
  }

  TaskRunner getTaskRunner() {
    return taskRunner;
  }

  FileStoreFactory getStoreFactory() {
    return stores;
  }

  SourceFileLister getLister() {
    return lister;
  }

  SourceFileIo getFileIo() {
    return fileIo;
  }

  ZoneId getTimeZone() {
    return DateTimeUtils.getZoneId(session.getTimeZoneId());
  }

  boolean infersSchema() {
    return declaredSchema == null && format.getFixedSchema().isEmpty();
  }

  /** With {@code skipsCorruptFiles}, such files add nothing to the schema, whatever the options. */
  SchemaResolver createSchemaResolver(boolean skipsCorruptFiles) {
    return new SchemaResolver(
        session,
        taskRunner,
        skipsCorruptFiles
            ? options.with(SourceOptions.IGNORE_CORRUPT_FILES.getKey(), "true")
            : options,
        format,
        stores,
        lister.getBaseDirectory(),
        fileIo);
  }

  StreamConfig createStreamConfig(Location sourceDirectory) {
    return new StreamConfig(
        loadPath,
        sourceDirectory,
        options,
        stores,
        getTimeZone(),
        taskRunner.getParallelism(),
        SessionDefaults.getIndexRoot(session::get));
  }

  /** Prepares to read all columns of {@code files}. */
  SourceScan createScan(ResolvedSchema streamSchema, List<FileInfo> files, Provenance provenance) {
    ResolvedSchema schema = streamSchema.resolveForFiles(files);
    List<String> pathColumns = schema.partitions().getNames();
    StructType decoded =
        StructTypes.filterFields(
            streamSchema.getFullSchema(), field -> !pathColumns.contains(field.name()));
    return new SourceScan(
        fileIo,
        format.createDecoderFactory(session, schema.createReadSpec(decoded, files)),
        decoded,
        schema.partitions(),
        provenance,
        schema.isEvolving(),
        Instant.now());
  }

  SplitPlanner createSplitPlanner(SplitPlanner.SplitPolicy policy) throws IOException {
    return new SplitPlanner(
        fileIo.getSplitOpener(), policy, taskRunner.getParallelism(), MAX_TASK_BYTES);
  }
}
