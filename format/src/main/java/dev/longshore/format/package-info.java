/**
 * The interfaces that a file format implements. Each format is a subpackage, and is independent of
 * streams, tasks and the schema log.
 */
@NullMarked
package dev.longshore.format;

import org.jspecify.annotations.NullMarked;
