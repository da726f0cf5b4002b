package dev.longshore.core.store;

import java.util.List;

/** The direct children of a directory. Directories are full keys that end with a slash. */
public record DirectoryListing(List<FileInfo> files, List<String> directories) {}
