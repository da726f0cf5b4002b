/** Delta Lake tables, through Delta Kernel. */
@NullMarked
package dev.longshore.table.commit.delta;

import org.jspecify.annotations.NullMarked;
