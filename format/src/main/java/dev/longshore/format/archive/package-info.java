/** Reads the entries of zip and tar archives as files of any format. */
@NullMarked
package dev.longshore.format.archive;

import org.jspecify.annotations.NullMarked;
