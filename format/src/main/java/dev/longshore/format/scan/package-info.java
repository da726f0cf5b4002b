/** Plans splits, and opens, prefetches and decompresses files for decoders. */
@NullMarked
package dev.longshore.format.scan;

import org.jspecify.annotations.NullMarked;
