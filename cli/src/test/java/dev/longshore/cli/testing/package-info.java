/** Test utilities that run commands, create checkpoints and read tables. */
@NullMarked
package dev.longshore.cli.testing;

import org.jspecify.annotations.NullMarked;
