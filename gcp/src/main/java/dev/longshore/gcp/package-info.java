/**
 * The Cloud Storage file store, Pub/Sub and notification provisioning. Client library types and
 * exceptions do not leave this package.
 */
@NullMarked
package dev.longshore.gcp;

import org.jspecify.annotations.NullMarked;
