/**
 * The AWS cloud provider. This package loads no SDK class unless a location is on S3; the user
 * supplies the SDK.
 */
@NullMarked
package dev.longshore.aws;

import org.jspecify.annotations.NullMarked;
