/**
 * Reads JSON with Jackson: lines, concatenated objects, and pretty-printed objects or arrays. Where
 * it departs from Spark's reader is listed in {@code docs/formats.md}.
 */
@NullMarked
package dev.longshore.format.json;

import org.jspecify.annotations.NullMarked;
