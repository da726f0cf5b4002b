/** Holds one exception under the name that programs written for Auto Loader catch and match. */
@NullMarked
package org.apache.spark.sql.catalyst.util;

import org.jspecify.annotations.NullMarked;
