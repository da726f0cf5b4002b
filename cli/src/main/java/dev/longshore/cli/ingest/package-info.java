/**
 * {@code longshore ingest} and {@code recover}. Depends on {@code console}, {@code state}, {@code
 * adopt}, core and the source. No other package may start Spark, or use Delta Lake or Iceberg.
 */
@NullMarked
package dev.longshore.cli.ingest;

import org.jspecify.annotations.NullMarked;
