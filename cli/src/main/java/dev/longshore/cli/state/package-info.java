/**
 * Read-only, lock-free access to a checkpoint, safe while its stream runs. Depends on {@code
 * console} and core.
 */
@NullMarked
package dev.longshore.cli.state;

import org.jspecify.annotations.NullMarked;
