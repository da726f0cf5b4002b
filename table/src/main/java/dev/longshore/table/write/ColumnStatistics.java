package dev.longshore.table.write;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of one scalar or variant field in a data file.
 *
 * <p>A bound is an exact value of a class that {@link DataFile} lists, except that a zero is -0.0
 * as a minimum and 0.0 as a maximum. Strings are ordered by their UTF-8 bytes. Both bounds are null
 * if all values are null or any is NaN, for a variant, and if either has over 4,096 bytes or is a
 * string that is not valid UTF-8.
 *
 * @param physicalPath the physical names from the column to the field
 * @param isRepeated whether the field is inside an array or map
 * @param valueCount includes nulls and NaNs
 * @param nullCount includes rows in which an enclosing field is null
 * @param size the compressed size in bytes
 */
public record ColumnStatistics(
    WriteField field,
    List<String> physicalPath,
    boolean isRepeated,
    long valueCount,
    long nullCount,
    boolean hasNaN,
    long size,
    @Nullable Object min,
    @Nullable Object max)
    implements Serializable {}
