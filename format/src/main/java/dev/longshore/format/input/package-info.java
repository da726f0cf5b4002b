/**
 * Turns a file's stored bytes into buffered UTF-8, by decompression and transcoding, and assigns
 * its records to splits. The JSON, CSV, XML and text readers depend on it; it depends on none of
 * them.
 */
@NullMarked
package dev.longshore.format.input;

import org.jspecify.annotations.NullMarked;
