/** Finds a format by its name or by a file extension. */
@NullMarked
package dev.longshore.format.registry;

import org.jspecify.annotations.NullMarked;
