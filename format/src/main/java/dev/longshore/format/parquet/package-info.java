/** Parquet, through Spark's vectorized reader. Conversion and rescue are in {@code typed}. */
@NullMarked
package dev.longshore.format.parquet;

import org.jspecify.annotations.NullMarked;
