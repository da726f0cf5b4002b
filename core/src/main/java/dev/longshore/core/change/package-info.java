/**
 * Detects that an ingested file has changed, and stops the stream while {@code allowOverwrites} is
 * unset. Listings, events and periodic metadata checks propose candidates; content decides.
 */
@NullMarked
package dev.longshore.core.change;

import org.jspecify.annotations.NullMarked;
