/**
 * The read-only commands {@code files}, {@code verify} and {@code clean}. Depends on {@code
 * console}, {@code state} and core.
 */
@NullMarked
package dev.longshore.cli.audit;

import org.jspecify.annotations.NullMarked;
