/** Iceberg tables, by path or through a catalog. */
@NullMarked
package dev.longshore.table.commit.iceberg;

import org.jspecify.annotations.NullMarked;
