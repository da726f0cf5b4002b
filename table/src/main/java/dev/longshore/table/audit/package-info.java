/** Counts and removes a table's rows by the source file that they came from. */
@NullMarked
package dev.longshore.table.audit;

import org.jspecify.annotations.NullMarked;
