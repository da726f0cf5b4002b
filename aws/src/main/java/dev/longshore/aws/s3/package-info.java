/** The S3 file store, built on the SDK client that S3A creates from the Hadoop configuration. */
@NullMarked
package dev.longshore.aws.s3;

import org.jspecify.annotations.NullMarked;
