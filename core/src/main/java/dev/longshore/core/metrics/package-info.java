/** The counters behind a stream's metrics. */
@NullMarked
package dev.longshore.core.metrics;

import org.jspecify.annotations.NullMarked;
