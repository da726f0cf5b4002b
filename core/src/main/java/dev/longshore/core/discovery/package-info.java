/**
 * Finds new files, by listing and from a queue, and registers them in the ledger. {@code
 * DiscoveryScheduler} decides when; enumerators propose files; {@code FileDeduplicator} decides
 * which are new. Nothing here knows about batches.
 */
@NullMarked
package dev.longshore.core.discovery;

import org.jspecify.annotations.NullMarked;
