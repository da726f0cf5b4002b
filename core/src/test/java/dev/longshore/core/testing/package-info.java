/** What the tests of every module share. Uses only the JDK and the test libraries. */
@NullMarked
package dev.longshore.core.testing;

import org.jspecify.annotations.NullMarked;
