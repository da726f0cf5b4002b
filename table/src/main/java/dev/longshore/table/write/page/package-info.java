/** Encodes the values and levels of one Parquet column as version 1 data pages. */
@NullMarked
package dev.longshore.table.write.page;

import org.jspecify.annotations.NullMarked;
