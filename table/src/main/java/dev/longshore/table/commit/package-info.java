/** Atomic, idempotent commits of data files to a table, and reads of a table's live files. */
@NullMarked
package dev.longshore.table.commit;

import org.jspecify.annotations.NullMarked;
