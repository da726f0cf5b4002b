package dev.longshore.format.schema;

/**
 * Reports that inference made a column a {@code STRING} because its values are ambiguous, or
 * because of a minority of them.
 *
 * @param column the path of the column or nested field, in the syntax of schema hints
 * @param line the line on which the value's record starts, or 0 if it is unknown
 * @param value an example from {@code file}, truncated if it is long
 * @param option the key of the option that gives the column a type
 * @param message all of the above as text
 */
public record SchemaNotice(
    String column, String file, long line, String value, String option, String message) {}
