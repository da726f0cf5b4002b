/** Whole files as rows: path, time, length and the stored bytes. */
@NullMarked
package dev.longshore.format.binaryfile;

import org.jspecify.annotations.NullMarked;
