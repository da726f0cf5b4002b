/**
 * The Spark application that the tests submit. It runs on every Spark version and without test
 * libraries, so it may use only the JDK, the bundle, and the parts of Spark that link everywhere.
 */
@NullMarked
package dev.longshore.e2e.system.driver;

import org.jspecify.annotations.NullMarked;
