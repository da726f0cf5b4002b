/**
 * Resolves a read's columns: inference from a sample, hints, partition columns, the schema log and
 * evolution. It reads file content only through a format's inferrer.
 */
@NullMarked
package dev.longshore.format.schema;

import org.jspecify.annotations.NullMarked;
