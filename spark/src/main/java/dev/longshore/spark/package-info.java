/**
 * The public API on Spark, as {@code docs/api.md} lists it: the {@code cloudFiles} provider, the
 * restart helper and the resource managers. It delegates to its subpackages, which are internal.
 */
@NullMarked
package dev.longshore.spark;

import org.jspecify.annotations.NullMarked;
