/**
 * The session extensions: the table functions, {@code COPY INTO}, streaming tables, and the
 * analyzer rules that they and the source need. All read files through the source.
 */
@NullMarked
package dev.longshore.spark.sql;

import org.jspecify.annotations.NullMarked;
