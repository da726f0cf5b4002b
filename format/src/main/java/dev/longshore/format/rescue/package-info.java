/**
 * The handling of values and records that do not match the schema: the rescue column's JSON and the
 * parse modes. Shared by all structured formats, and independent of them.
 */
@NullMarked
package dev.longshore.format.rescue;

import org.jspecify.annotations.NullMarked;
