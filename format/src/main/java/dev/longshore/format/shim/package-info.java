/** The Spark internals that readers use, behind methods that link on every supported version. */
@NullMarked
package dev.longshore.format.shim;

import org.jspecify.annotations.NullMarked;
