/**
 * Lists key ranges of a source in parallel, on object stores and file systems, and resolves
 * symbolic links. The caller supplies the plan and consumes the files.
 */
@NullMarked
package dev.longshore.core.listing;

import org.jspecify.annotations.NullMarked;
