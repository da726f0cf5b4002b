/**
 * Locations, the storage interfaces, and their implementation for the local file system.
 * Independent of streams.
 */
@NullMarked
package dev.longshore.core.store;

import org.jspecify.annotations.NullMarked;
