/** Tests the contents of the bundle and which of its classes are loaded. */
@NullMarked
package dev.longshore.e2e.bundle;

import org.jspecify.annotations.NullMarked;
