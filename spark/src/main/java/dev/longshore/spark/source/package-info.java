/**
 * Turns a {@code load()} into a streaming source or a batch relation. It adapts core's stream to
 * Spark's V1 source and delegates reading to the scan package.
 */
@NullMarked
package dev.longshore.spark.source;

import org.jspecify.annotations.NullMarked;
