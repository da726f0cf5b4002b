package dev.longshore.table.commit;

import dev.longshore.table.write.WriteSpec;

/** The layout of one batch's data files, with the table change that their commit needs. */
public interface PreparedWrite {
  WriteSpec getWriteSpec();
}
