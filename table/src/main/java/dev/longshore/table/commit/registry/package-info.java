/** Opens a table of any format. */
@NullMarked
package dev.longshore.table.commit.registry;

import org.jspecify.annotations.NullMarked;
