package dev.longshore.format.schema;

import static dev.longshore.core.options.SchemaOptions.SCHEMA_EVOLUTION_MODE;
import static dev.longshore.core.options.SchemaOptions.SCHEMA_LOCATION;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SchemaOptions.EvolutionMode;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.format.Format;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.TaskRunner;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Finds the schema of a stream or a batch read. A declared schema is used unchanged. Otherwise the
 * latest stored version is used, and if there is none, one is inferred from the newest files.
 */
public final class SchemaResolver {
  /** If the files are smaller on average, a provisional schema saves too little. */
  private static final long MIN_PROVISIONAL_FILE_BYTES = 1 << 20;

  /** The records from which a provisional schema is inferred: in all, and at least per file. */
  private static final int HEAD_RECORDS = 2000;

  private static final int MIN_HEAD_RECORDS_PER_FILE = 100;

  private final SessionSettings settings;
  private final TaskRunner taskRunner;
  private final Options options;
  private final Format format;
  private final FileStoreFactory stores;
  private final Location base;
  private final SplitOpenerFactory openers;
  private final CaseSensitivity caseSensitivity;
  private final SchemaMerger schemaMerger;
  private final PartitionInferrer partitionInferrer;
  private final ResolvedSchemaFactory schemaFactory;

  /** {@code base} is the load path up to its first wildcard. Partition directories are below it. */
  public SchemaResolver(
      SessionSettings settings,
      TaskRunner taskRunner,
      Options options,
      Format format,
      FileStoreFactory stores,
      Location base,
      SplitOpenerFactory openers) {
    this.settings = settings;
    this.taskRunner = taskRunner;
    this.options = options;
    this.format = format;
    this.stores = stores;
    this.base = base;
    this.openers = openers;
    this.caseSensitivity = CaseSensitivity.of(settings);
    this.schemaMerger = SchemaMerger.of(settings, options);
    String timeZone =
        options.find(SourceOptions.TIME_ZONE).map(ZoneId::getId).orElseGet(settings::getTimeZoneId);
    this.partitionInferrer = new PartitionInferrer(options, base, caseSensitivity, timeZone);
    this.schemaFactory = new ResolvedSchemaFactory(options, caseSensitivity, partitionInferrer);
  }

  public ResolvedSchema resolveForStream(@Nullable StructType declared, SampleFileLister files)
      throws IOException {
    Optional<StructType> fixed = findFixedSchema();
    if (declared != null) {
      return schemaFactory.resolveDeclared(declared, fixed.isPresent());
    } else if (fixed.isPresent()) {
      return schemaFactory.resolveFixed(
          new StoredSchema(0, fixed.get(), loadPartitionColumns(fixed.get(), files), ""));
    }
    EvolutionMode mode = getStreamMode();
    SchemaLog log = openSchemaLog();
    Optional<StoredSchema> stored = StoredSchema.readLatest(log);
    if (stored.isPresent()) {
      return schemaFactory.resolveInferred(stored.get(), mode);
    }
    ResolvedSchema first = inferSchema(listSampleFiles(files), mode);
    return schemaFactory.resolveInferred(toStoredSchema(0, first, "").appendTo(log), mode);
  }

  /** The files from which a stream's first schema is inferred. */
  public List<FileInfo> listSampleFiles(SampleFileLister files) throws IOException {
    return SampleSize.of(settings).listSampleFiles(files);
  }

  /**
   * Infers a stream's first schema from the first records of each file, and stores nothing. If
   * every file of {@code sample} is then read with it to the end, and no decoder reports a schema
   * change, {@link #resolveForStream} would have inferred the same schema.
   *
   * @return empty if a schema is stored, the files are small, or those records leave a type open
   */
  public Optional<ResolvedSchema> inferProvisional(List<FileInfo> sample) throws IOException {
    long totalBytes = sample.stream().mapToLong(FileInfo::size).sum();
    if (totalBytes <= MIN_PROVISIONAL_FILE_BYTES * sample.size()
        || findFixedSchema().isPresent()
        || options.isSet(SchemaOptions.SCHEMA_HINTS)
        || StoredSchema.readLatest(openSchemaLog()).isPresent()) {
      return Optional.empty();
    }
    int recordLimit = Math.max(MIN_HEAD_RECORDS_PER_FILE, HEAD_RECORDS / sample.size());
    SchemaInferrer inferrer = createInferrer().limitRecords(recordLimit).orElse(null);
    if (inferrer == null) {
      return Optional.empty();
    }
    StructType heads =
        new InferenceRunner(taskRunner, options, openers).sampleHeads(inferrer, sample);
    if (!ProvisionalSchemas.isStable(heads)) {
      return Optional.empty();
    }
    StructType merged = mergeCaseVariants(inferrer, heads, StructTypes.EMPTY);
    ResolvedSchema schema = resolveSample(inferrer, merged, sample, getStreamMode());
    // Without rescue, a decoder does not look at the fields that it drops.
    return Optional.of(ProvisionalSchemas.markProvisional(schema))
        .filter(found -> found.rescueColumn() != null && found.data().fields().length > 0);
  }

  /** Stores a verified result of {@link #inferProvisional}, and returns the stream's schema. */
  public ResolvedSchema storeProvisional(ResolvedSchema schema) throws IOException {
    return schemaFactory.resolveInferred(
        toStoredSchema(0, schema, "").appendTo(openSchemaLog()), schema.evolution());
  }

  /** Infers from all files and stores nothing, so there is nothing to evolve. */
  public ResolvedSchema resolveForBatch(@Nullable StructType declared, SampleFileLister files)
      throws IOException {
    Optional<StructType> fixed = findFixedSchema();
    if (declared != null) {
      return schemaFactory.resolveDeclared(declared, fixed.isPresent());
    }
    List<FileInfo> all = files.listNewestFiles(Integer.MAX_VALUE, Long.MAX_VALUE);
    if (fixed.isPresent()) {
      return schemaFactory.resolveFixed(
          new StoredSchema(0, fixed.get(), partitionInferrer.inferColumns(all), ""));
    }
    return inferSchema(
        all,
        options
            .find(SCHEMA_EVOLUTION_MODE)
            .filter(mode -> mode == EvolutionMode.NONE || mode == EvolutionMode.FAIL_ON_NEW_COLUMNS)
            .orElse(EvolutionMode.RESCUE));
  }

  /** Stores the next version, with every new field and wider type in the batch that failed. */
  public void evolveSchema(ResolvedSchema failedSchema, List<FileInfo> wholeBatch)
      throws IOException {
    appendEvolvedSchema(failedSchema, wholeBatch, true);
  }

  /**
   * Like {@link #evolveSchema}, for files that no read has failed on. Stores nothing if they fit.
   */
  public void evolveSchemaIfNeeded(ResolvedSchema schema, List<FileInfo> files) throws IOException {
    appendEvolvedSchema(schema, files, false);
  }

  private void appendEvolvedSchema(
      ResolvedSchema failedSchema, List<FileInfo> wholeBatch, boolean storesUnchanged)
      throws IOException {
    SchemaLog log = openSchemaLog();
    String digest = failedSchema.computeBatchDigest(wholeBatch);
    StoredSchema latest = StoredSchema.readLatest(log).orElseThrow(() -> createEmptyLogError(log));
    if (latest.evolvedFor().equals(digest)) {
      return;
    }
    SchemaInferrer inferrer = createInferrer().withKnownSchema(failedSchema.data());
    StructType sample = sampleFiles(inferrer, wholeBatch, failedSchema.data());
    StructType sampledSchema = inferrer.finishSchema(sample);
    while (!latest.evolvedFor().equals(digest)) {
      ResolvedSchema known = schemaFactory.resolveInferred(latest, failedSchema.evolution());
      StoredSchema evolved =
          new StoredSchema(
              0,
              schemaMerger.mergeSchema(known.data(), sampledSchema),
              known.partitions().getSchema(),
              "");
      ResolvedSchema next = schemaFactory.resolveInferred(evolved, failedSchema.evolution());
      if (!storesUnchanged && next.data().equals(known.data())) {
        return;
      }
      ColumnLimit.checkSchema(next.data(), options);
      latest = toStoredSchema(latest.version() + 1, next, digest).appendTo(log);
    }
    reportNotices(sample, schemaFactory.resolveInferred(latest, failedSchema.evolution()));
  }

  /** With a schema location, partition columns are stored, so that they are stable on restart. */
  private StructType loadPartitionColumns(StructType data, SampleFileLister files)
      throws IOException {
    if (!options.isSet(SCHEMA_LOCATION)) {
      return partitionInferrer.inferColumns(
          partitionInferrer.findListedKeys().isPresent() ? List.of() : files.listLayoutSample());
    }
    SchemaLog log = openSchemaLog();
    Optional<StoredSchema> stored = StoredSchema.readLatest(log);
    if (stored.isPresent()) {
      return stored.get().partitions();
    }
    List<FileInfo> sample = listSampleFiles(files);
    StoredSchema first = new StoredSchema(0, data, partitionInferrer.inferColumns(sample), "");
    return (sample.isEmpty() ? first : first.appendTo(log)).partitions();
  }

  private ResolvedSchema inferSchema(List<FileInfo> files, EvolutionMode mode) throws IOException {
    SchemaInferrer inferrer = createInferrer();
    if (files.stream().allMatch(file -> file.size() == 0)) {
      throw new CloudFilesException(
          ErrorCode.CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE,
          "Cannot infer a schema: %s does not exist, or has no matching file with content. Check the path, add a file, or declare a schema."
              .formatted(base));
    }
    StructType sample = sampleFiles(inferrer, files, StructTypes.EMPTY);
    ResolvedSchema schema = resolveSample(inferrer, sample, files, mode);
    if (schema.data().fields().length == 0) {
      throw new CloudFilesException(
          ErrorCode.CF_FAILED_TO_INFER_SCHEMA_OTHER,
          "Found no column in the files sampled in %s. Check %s and its options, or declare a schema."
              .formatted(base, SourceOptions.FORMAT));
    }
    reportNotices(sample, schema);
    return schema;
  }

  private ResolvedSchema resolveSample(
      SchemaInferrer inferrer, StructType sample, List<FileInfo> files, EvolutionMode mode) {
    StoredSchema found =
        new StoredSchema(
            0, inferrer.finishSchema(sample), partitionInferrer.inferColumns(files), "");
    ResolvedSchema schema = schemaFactory.resolveInferred(found, mode);
    ColumnLimit.checkSchema(schema.data(), options);
    return schema;
  }

  private EvolutionMode getStreamMode() {
    return options.find(SCHEMA_EVOLUTION_MODE).orElse(EvolutionMode.ADD_NEW_COLUMNS);
  }

  private StructType sampleFiles(SchemaInferrer inferrer, List<FileInfo> files, StructType known)
      throws IOException {
    StructType merged =
        new InferenceRunner(taskRunner, options, openers).sampleFiles(inferrer, files);
    return mergeCaseVariants(inferrer, merged, known);
  }

  private StructType mergeCaseVariants(
      SchemaInferrer inferrer, StructType sample, StructType known) {
    return new CaseVariantMerger(inferrer, caseSensitivity, schemaMerger.readsOtherCase())
        .mergeVariants(sample, known);
  }

  private void reportNotices(StructType sample, ResolvedSchema schema) throws IOException {
    new NoticeReporter(openers.getSplitOpener(), caseSensitivity)
        .reportNotices(sample, schema.data());
  }

  private SchemaInferrer createInferrer() {
    Options safe = options.withoutSecrets();
    return format.createInferrer(
        settings, schemaMerger.promotesTypes() ? safe.with("prefersDecimal", "true") : safe);
  }

  private Optional<StructType> findFixedSchema() {
    format.validateOptions(settings, options);
    return format.getFixedSchema().or(() -> SingleVariantSchema.findSchema(options));
  }

  private SchemaLog openSchemaLog() throws IOException {
    if (!options.isSet(SCHEMA_LOCATION)) {
      throw new CloudFilesException(
          ErrorCode.CLOUDFILES_SCHEMA_LOCATION_REQUIRED,
          "An inferred schema must be stored. Set %s to a directory, such as the checkpoint's, set spark.longshore.schemaRoot, or declare a schema."
              .formatted(SCHEMA_LOCATION));
    }
    Location directory = stores.resolveLocation(options.get(SCHEMA_LOCATION));
    return new SchemaLog(stores.openStore(directory), directory);
  }

  private static StoredSchema toStoredSchema(
      long version, ResolvedSchema schema, String evolvedFor) {
    return new StoredSchema(
        version,
        FieldMetadata.removeHints(schema.data()),
        schema.partitions().getSchema(),
        evolvedFor);
  }

  private static CloudFilesException createEmptyLogError(SchemaLog log) {
    return new CloudFilesException(
        ErrorCode.CF_CANNOT_EVOLVE_SCHEMA_LOG_EMPTY,
        "Cannot evolve the schema: %s has been emptied. Restart the stream to infer it again."
            .formatted(log.getDirectory()));
  }
}
