/** Receives and parses S3 events from an SQS queue. */
@NullMarked
package dev.longshore.aws.queue;

import org.jspecify.annotations.NullMarked;
