/** The loader: runs a stream into a table without a Spark query. */
@NullMarked
package dev.longshore.table.load;

import org.jspecify.annotations.NullMarked;
