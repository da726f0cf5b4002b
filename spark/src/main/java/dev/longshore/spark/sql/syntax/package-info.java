/**
 * Parses the outline of the statements that Spark lacks. Queries, expressions and column
 * definitions stay text, which Spark's parser reads later.
 */
@NullMarked
package dev.longshore.spark.sql.syntax;

import org.jspecify.annotations.NullMarked;
