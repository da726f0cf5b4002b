/** Avro container files, through Spark's converter. Conversion and rescue are in {@code typed}. */
@NullMarked
package dev.longshore.format.avro;

import org.jspecify.annotations.NullMarked;
