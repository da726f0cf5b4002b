/** Retry with exponential backoff for every store and cloud client, on top of Failsafe. */
@NullMarked
package dev.longshore.core.retry;

import org.jspecify.annotations.NullMarked;
