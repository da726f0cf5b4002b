/**
 * The code that Parquet, Avro and ORC share. Each file is read in its own types and then converted
 * to the query's columns; values that do not match are rescued.
 */
@NullMarked
package dev.longshore.format.typed;

import org.jspecify.annotations.NullMarked;
