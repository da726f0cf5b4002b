/** ORC, through ORC's vectorized reader. Conversion and rescue are in {@code typed}. */
@NullMarked
package dev.longshore.format.orc;

import org.jspecify.annotations.NullMarked;
