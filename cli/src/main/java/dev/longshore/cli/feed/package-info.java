/** The command that runs a shared feed. */
@NullMarked
package dev.longshore.cli.feed;

import org.jspecify.annotations.NullMarked;
