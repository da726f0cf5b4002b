/**
 * Record handling shared by the decoders: matching field names to the schema, and completing a
 * record as a row, a rescued row, a bad record or a schema change.
 */
@NullMarked
package dev.longshore.format.record;

import org.jspecify.annotations.NullMarked;
