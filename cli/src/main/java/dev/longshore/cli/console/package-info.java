/**
 * Common options, exit codes and output formatting. Depends on core and Hadoop only, and starts no
 * Spark session.
 */
@NullMarked
package dev.longshore.cli.console;

import org.jspecify.annotations.NullMarked;
