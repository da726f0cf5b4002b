package dev.longshore.core.batch;

import java.io.Serializable;

/** One run of the driver processing the batch {@code (start, end]}. */
public record BatchAttempt(long start, long end, long writerEpoch) implements Serializable {}
