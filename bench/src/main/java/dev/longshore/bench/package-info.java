/**
 * Measures Longshore beside Spark's file source, on seeded inputs. It reaches Longshore only as
 * users do: through Spark's API and the command line.
 */
@NullMarked
package dev.longshore.bench;

import org.jspecify.annotations.NullMarked;
