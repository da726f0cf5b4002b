/**
 * Moves or deletes files that were fully read and committed, and expires old ledger entries, in the
 * background of a stream.
 */
@NullMarked
package dev.longshore.core.clean;

import org.jspecify.annotations.NullMarked;
