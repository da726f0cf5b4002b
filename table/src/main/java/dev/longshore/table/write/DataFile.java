package dev.longshore.table.write;

import dev.longshore.core.store.Location;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A complete and durable Parquet file.
 *
 * <p>Partition values and bounds are {@code Boolean}, {@code Integer} (also for bytes, shorts, days
 * and months), {@code Long} (also for microseconds), {@code Float}, {@code Double}, {@code
 * BigDecimal}, {@code String} or {@code byte[]}.
 *
 * @param relativePath the path below the data directory, as stored and not URI-encoded
 * @param modificationTime in milliseconds since the epoch
 * @param partitionValues one for each partition field, after its transform
 * @param columns one for each stored scalar or variant field, in schema order
 * @param splitOffsets the position of each row group
 */
public record DataFile(
    Location location,
    String relativePath,
    long size,
    long modificationTime,
    long rowCount,
    List<@Nullable Object> partitionValues,
    List<ColumnStatistics> columns,
    List<Long> splitOffsets)
    implements Serializable {}
