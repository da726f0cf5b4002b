/**
 * The Azure file store, Queue Storage and Event Grid provisioning. SDK types and exceptions do not
 * leave this package.
 */
@NullMarked
package dev.longshore.azure;

import org.jspecify.annotations.NullMarked;
