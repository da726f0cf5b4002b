/** Lines, or whole files, as rows of one string. Builds on {@code input}. */
@NullMarked
package dev.longshore.format.text;

import org.jspecify.annotations.NullMarked;
