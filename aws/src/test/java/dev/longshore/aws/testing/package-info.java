/** AWS emulators on loopback, shared with the end-to-end tests. Independent of the main code. */
@NullMarked
package dev.longshore.aws.testing;

import org.jspecify.annotations.NullMarked;
