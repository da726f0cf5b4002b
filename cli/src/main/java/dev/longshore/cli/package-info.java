/**
 * The entry point and error reporting of the {@code longshore} command. No subpackage is public
 * API.
 */
@NullMarked
package dev.longshore.cli;

import org.jspecify.annotations.NullMarked;
