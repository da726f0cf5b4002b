/**
 * The commands that operate on a source, {@code doctor} and {@code notifications}. Depends on
 * {@code console}, {@code state}, core and the AWS module's policy writer.
 */
@NullMarked
package dev.longshore.cli.setup;

import org.jspecify.annotations.NullMarked;
