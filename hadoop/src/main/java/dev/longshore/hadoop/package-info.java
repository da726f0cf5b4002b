/** The store for any Hadoop file system, and the resolution of a user's path to a store. */
@NullMarked
package dev.longshore.hadoop;

import org.jspecify.annotations.NullMarked;
