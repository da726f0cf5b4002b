package dev.longshore.format.schema;

import dev.longshore.core.store.FileInfo;
import java.io.IOException;
import java.util.List;

/** The source's visible files. They are listed only when a schema needs them. */
public interface SampleFileLister {
  /** The newest files, up to whichever limit is reached first. */
  List<FileInfo> listNewestFiles(int maxFiles, long maxBytes) throws IOException;

  /** A sample that shows the directory layout. Called at every start, so it must be cheap. */
  default List<FileInfo> listLayoutSample() throws IOException {
    return listNewestFiles(1000, Long.MAX_VALUE);
  }
}
