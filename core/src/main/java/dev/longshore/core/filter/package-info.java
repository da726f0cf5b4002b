/**
 * Decides which files belong to a source: globs, hidden and temporary names, link targets, and the
 * rejection of table formats.
 */
@NullMarked
package dev.longshore.core.filter;

import org.jspecify.annotations.NullMarked;
