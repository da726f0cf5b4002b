/**
 * {@code longshore adopt}: creates a checkpoint from the state of another stream. Depends on {@code
 * console}, {@code state} and core. Never modifies an existing ledger.
 */
@NullMarked
package dev.longshore.cli.adopt;

import org.jspecify.annotations.NullMarked;
