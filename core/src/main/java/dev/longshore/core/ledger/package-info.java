/**
 * The ledger: the file metadata log of one stream. Log and snapshot files in the checkpoint are the
 * source of truth, and RocksDB on local disk is an index that can be rebuilt from them. Callers
 * write through the typed logs that {@link dev.longshore.core.ledger.Ledger} returns.
 */
@NullMarked
package dev.longshore.core.ledger;

import org.jspecify.annotations.NullMarked;
