/**
 * One running stream as an engine sees it: offsets, batches, commits, metrics, and the files
 * through which operators observe and control it. It assembles the other packages.
 */
@NullMarked
package dev.longshore.core.stream;

import org.jspecify.annotations.NullMarked;
