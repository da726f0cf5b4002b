/**
 * Scalar values of the text formats: parsing UTF-8 as a Spark type, inferring types, date patterns
 * and number notations, the column vector, and its encoding as Spark rows.
 */
@NullMarked
package dev.longshore.format.value;

import org.jspecify.annotations.NullMarked;
