package dev.longshore.spark.source;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.format.Format;
import dev.longshore.format.registry.FormatRegistry;
import dev.longshore.format.schema.ResolvedSchema;
import dev.longshore.format.schema.SchemaResolver;
import dev.longshore.format.schema.SourceFileIo;
import dev.longshore.format.schema.SourceFileLister;
import dev.longshore.spark.scan.ScanContext;
import dev.longshore.spark.scan.SparkSettings;
import dev.longshore.spark.scan.SparkTaskRunner;
import dev.longshore.spark.shim.PipelineInternals;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Resolves the format and the schema for one call of {@code load()}. */
public record SourceResolver(SourceConfig config) {
  private static final Logger LOG = LoggerFactory.getLogger(SourceResolver.class);

  public ResolvedSource resolveStream(@Nullable StructType declared) {
    if (config.options().get(NotificationOptions.TEARDOWN)) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_OPTION_VALUE,
          "A stream cannot set %s. Use it with spark.read."
              .formatted(NotificationOptions.TEARDOWN));
    }
    SourceResolver resolver =
        declared == null ? new SourceResolver(SchemaRoot.applyDefaultLocation(config)) : this;
    return Futures.callUnchecked(() -> resolver.resolveStreamSchema(declared));
  }

  private ResolvedSource resolveStreamSchema(@Nullable StructType declared) throws IOException {
    Format format = FormatRegistry.of(config.options());
    SourceFileLister files = config.createFileLister();
    Location base = files.getBaseDirectory();
    SourceFileIo fileIo = config.createFileIo(base);
    SchemaResolver resolver = createSchemaResolver(format, base, fileIo);
    ResolvedSchema schema = resolver.resolveForStream(declared, files);
    boolean evolvesAtLoad = schema.isEvolving() && PipelineInternals.isCalledByPipeline();
    if (evolvesAtLoad && !PipelineInternals.isStartingFlow()) {
      evolveForPendingFiles(resolver, schema);
      schema = resolver.resolveForStream(declared, files);
    }
    return new ResolvedSource(
        config, createScanContext(format, base, fileIo, schema), resolver, evolvesAtLoad);
  }

  /** A pipeline retries a failed flow with the old schema, so it must be complete beforehand. */
  private void evolveForPendingFiles(SchemaResolver resolver, ResolvedSchema schema)
      throws IOException {
    try {
      List<FileInfo> pendingFiles = new PendingFiles(config).listFiles();
      if (!pendingFiles.isEmpty()) {
        resolver.evolveSchemaIfNeeded(schema, pendingFiles);
      }
    } catch (CloudFilesException e) {
      // Failing here would stop every flow. This one fails by itself, and records the error.
      LOG.warn(
          "Cannot check the pending files of {} for new columns: {}",
          config.getLoadPath(),
          e.getMessage());
    }
  }

  public BaseRelation resolveBatch(@Nullable StructType declared) {
    return config.options().get(NotificationOptions.TEARDOWN)
        ? NotificationResourceService.ofLoadPath(config).deleteDirectoryResources()
        : Futures.callUnchecked(() -> createBatchRelation(declared));
  }

  private BaseRelation createBatchRelation(@Nullable StructType declared) throws IOException {
    // An unknown format is reported before a missing path.
    FormatRegistry.of(config.options());
    SourceFileLister lister = config.createFileLister();
    lister.checkSourceExists();
    List<FileInfo> files = lister.listAllFiles();
    return resolveFiles(lister.getBaseDirectory(), files, declared).createBatchRelation(files);
  }

  /** Resolves a batch read of {@code files}, whose partition directories are below {@code base}. */
  public ScanContext resolveFiles(
      Location base, List<FileInfo> files, @Nullable StructType declared) throws IOException {
    Format format = FormatRegistry.of(config.options());
    SourceFileIo fileIo = config.createFileIo(base);
    ResolvedSchema schema =
        createSchemaResolver(format, base, fileIo)
            .resolveForBatch(declared, (maxFiles, maxBytes) -> files);
    return createScanContext(format, base, fileIo, schema);
  }

  private SchemaResolver createSchemaResolver(Format format, Location base, SourceFileIo fileIo) {
    return new SchemaResolver(
        SparkSettings.from(config.spark()),
        new SparkTaskRunner(config.spark()),
        config.options(),
        format,
        config.getStoreFactory(),
        base,
        fileIo);
  }

  private ScanContext createScanContext(
      Format format, Location base, SourceFileIo fileIo, ResolvedSchema schema) {
    return new ScanContext(config.spark(), base, fileIo, format, schema);
  }
}
