/**
 * Fakes of Cloud Storage, Pub/Sub and Google's token service, written from their REST definitions.
 * They use no client library, so the end-to-end tests can share them.
 */
@NullMarked
package dev.longshore.gcp.testing;

import org.jspecify.annotations.NullMarked;
