/**
 * Creates, repairs, lists and deletes a stream's notification resources. Every step reads before it
 * writes, so it can be repeated after a crash.
 */
@NullMarked
package dev.longshore.aws.provision;

import org.jspecify.annotations.NullMarked;
