/**
 * The interfaces that a cloud module implements for file notifications: an event queue and its
 * provisioner.
 */
@NullMarked
package dev.longshore.core.notify;

import org.jspecify.annotations.NullMarked;
