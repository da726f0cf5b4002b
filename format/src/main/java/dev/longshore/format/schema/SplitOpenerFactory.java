package dev.longshore.format.schema;

import dev.longshore.format.scan.SplitOpener;
import java.io.IOException;
import java.io.Serializable;

/** Provides access to the source's files, on the driver or in a task. */
@FunctionalInterface
public interface SplitOpenerFactory extends Serializable {
  SplitOpener getSplitOpener() throws IOException;
}
