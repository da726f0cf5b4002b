/** The Spark internals that the source and SQL use, behind methods that link on every version. */
@NullMarked
package dev.longshore.spark.shim;

import org.jspecify.annotations.NullMarked;
