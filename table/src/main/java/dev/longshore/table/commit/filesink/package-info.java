/** Parquet directories with the log of Spark's file sink. */
@NullMarked
package dev.longshore.table.commit.filesink;

import org.jspecify.annotations.NullMarked;
