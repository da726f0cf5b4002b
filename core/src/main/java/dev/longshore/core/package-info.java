/** Errors, the clock and I/O futures, which every other package uses. Depends only on the JDK. */
@NullMarked
package dev.longshore.core;

import org.jspecify.annotations.NullMarked;
