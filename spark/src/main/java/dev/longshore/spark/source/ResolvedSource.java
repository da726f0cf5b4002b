package dev.longshore.spark.source;

import dev.longshore.format.schema.SchemaResolver;
import dev.longshore.spark.scan.ScanContext;

/**
 * The result of a streaming {@code load()}, shared by every query started from it.
 *
 * @param evolvesAtLoad whether it belongs to a pipeline's flow, which needs {@link PendingFiles}
 */
public record ResolvedSource(
    SourceConfig config,
    ScanContext scanContext,
    SchemaResolver schemaResolver,
    boolean evolvesAtLoad) {}
