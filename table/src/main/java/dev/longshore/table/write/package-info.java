/** Writes column vectors to the Parquet data files of a table. It commits nothing. */
@NullMarked
package dev.longshore.table.write;

import org.jspecify.annotations.NullMarked;
