/**
 * The evidence that a batch was read: the reports that tasks write to the checkpoint, and the rules
 * that turn them into each file's final state.
 */
@NullMarked
package dev.longshore.core.batch;

import org.jspecify.annotations.NullMarked;
