/** Tests of links, temporary names and clean-up on real file systems, through the packaged jar. */
@NullMarked
package dev.longshore.e2e.files;

import org.jspecify.annotations.NullMarked;
