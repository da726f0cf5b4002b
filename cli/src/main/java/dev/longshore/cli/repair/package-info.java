/**
 * The commands that write a request to the checkpoint, for the stream's next poll or start. Depends
 * on {@code console}, {@code state}, {@code ingest} and core.
 */
@NullMarked
package dev.longshore.cli.repair;

import org.jspecify.annotations.NullMarked;
