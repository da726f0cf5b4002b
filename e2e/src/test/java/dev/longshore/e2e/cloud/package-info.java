/** Streams on cloud storage through the packaged jar, against servers on loopback. */
@NullMarked
package dev.longshore.e2e.cloud;

import org.jspecify.annotations.NullMarked;
