/**
 * The files of a shared feed: one writer publishes a source's files, and any number of streams read
 * them without a list request.
 */
@NullMarked
package dev.longshore.core.feed;

import org.jspecify.annotations.NullMarked;
