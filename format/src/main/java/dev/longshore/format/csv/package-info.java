/**
 * Reads CSV. {@code SyntaxDetector} samples each file for what the options leave open, {@code
 * CsvTokenizer} finds the fields of a record, and {@code CsvDecoder} converts them to column
 * values. {@code docs/formats.md} lists the differences from Spark's reader.
 */
@NullMarked
package dev.longshore.format.csv;

import org.jspecify.annotations.NullMarked;
