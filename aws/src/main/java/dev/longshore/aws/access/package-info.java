/**
 * Endpoints, credentials, clients and error translation for SQS, SNS, EventBridge and STS. Depends
 * on the s3 package for S3A's credentials.
 */
@NullMarked
package dev.longshore.aws.access;

import org.jspecify.annotations.NullMarked;
