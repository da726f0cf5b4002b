/**
 * XML, by Spark's options and rules and through the StAX parser that Spark uses. Spark's own
 * mapping to columns silently drops unknown elements, repeats and attributes, so it cannot rescue;
 * the mapping here builds on {@code record} and {@code value}, and tests compare it with Spark's on
 * clean data.
 */
@NullMarked
package dev.longshore.format.xml;

import org.jspecify.annotations.NullMarked;
