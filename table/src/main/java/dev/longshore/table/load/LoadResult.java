package dev.longshore.table.load;

import java.util.List;

/**
 * What one run committed.
 *
 * @param skippedFileCount files that were missing, corrupt or skipped by an operator
 * @param changedFiles the paths of the ingested files whose new content was not loaded
 */
public record LoadResult(
    long fileCount,
    long byteCount,
    long rowCount,
    long rescuedRowCount,
    long skippedFileCount,
    List<String> newColumns,
    List<String> changedFiles,
    List<QuarantinedFile> quarantinedFiles) {}
