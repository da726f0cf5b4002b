package dev.longshore.core.simulation;

import java.util.ArrayList;
import java.util.List;

/** What was written to one path, from the file's creation until clean-up removed it. */
final class FileHistory {
  /** One content of the file. Contents are unique, so a row identifies its version. */
  record Version(String content, long writtenAt, long modificationTime) {}

  final String key;
  final List<Version> versions = new ArrayList<>();

  /** How many of the first versions existed before the stream's first start. */
  int preExistingCount;

  /** Whether the first listing may or may not take a version for pre-existing. */
  boolean hasAmbiguousAge;

  /** Whether it was rewritten with the same content. */
  boolean wasTouched;

  /** Whether a driver failed or was fenced while it could have been removing the file. */
  boolean mayHaveUnrecordedRemoval;

  boolean isRemoved;

  /** Whether the ledger cannot know of the removal, so that a new file looks like an overwrite. */
  boolean wasRemovedByFencedDriver;

  /** How many times an operator or a restored checkpoint asked for rows to be repeated. */
  int permittedRepeats;

  FileHistory(String key) {
    this.key = key;
  }

  Version getLatestVersion() {
    return versions.getLast();
  }

  List<Version> findDeliveredVersions(List<String> rows) {
    return versions.stream().filter(version -> rows.contains(version.content())).toList();
  }

  @Override
  public String toString() {
    return key + versions;
  }
}
