/**
 * Azurite, and loopback fakes of Event Grid, Entra ID and hierarchical namespaces. They use no
 * Azure SDK, so the end-to-end tests can share them.
 */
@NullMarked
package dev.longshore.azure.testing;

import org.jspecify.annotations.NullMarked;
