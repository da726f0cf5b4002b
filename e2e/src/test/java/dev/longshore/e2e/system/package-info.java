/**
 * Tests the guarantees on the packaged jar in child JVMs: on every Spark version, under kills and
 * corruption, on a cluster and outside the checkout.
 */
@NullMarked
package dev.longshore.e2e.system;

import org.jspecify.annotations.NullMarked;
