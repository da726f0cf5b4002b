/**
 * The {@code run} command, which runs many loads in one process. Depends on {@code console}, {@code
 * ingest} and core.
 */
@NullMarked
package dev.longshore.cli.jobs;

import org.jspecify.annotations.NullMarked;
