/**
 * Declares every option once, with its key, type, default and description. Validation and the
 * options page are derived from these declarations.
 */
@NullMarked
package dev.longshore.core.options;

import org.jspecify.annotations.NullMarked;
