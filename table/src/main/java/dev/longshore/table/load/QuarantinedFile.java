package dev.longshore.table.load;

/**
 * A file that gave no rows.
 *
 * @param copy the location of its copy in the quarantine directory
 */
public record QuarantinedFile(String path, String copy, String errorClass, String reason) {}
