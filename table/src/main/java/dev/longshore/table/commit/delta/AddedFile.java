package dev.longshore.table.commit.delta;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The content of an {@code add} action.
 *
 * @param path a URI, usually relative to the table
 * @param partitionValues by physical name
 * @param statistics JSON
 */
record AddedFile(
    String path,
    Map<String, @Nullable String> partitionValues,
    long size,
    long modificationTime,
    String statistics) {}
