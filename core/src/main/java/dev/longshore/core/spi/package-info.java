/** What a host, such as Spark or the command line, supplies to a stream. */
@NullMarked
package dev.longshore.core.spi;

import org.jspecify.annotations.NullMarked;
