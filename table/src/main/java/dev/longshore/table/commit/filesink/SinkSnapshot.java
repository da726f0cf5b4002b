package dev.longshore.table.commit.filesink;

import dev.longshore.table.commit.TableFile;
import dev.longshore.table.commit.TableSnapshot;
import dev.longshore.table.write.WriteField;
import java.util.List;
import java.util.OptionalLong;

/** The files of a Parquet sink up to one batch. The sink has neither statistics nor deletes. */
record SinkSnapshot(long batchId, List<WriteField> fields, List<TableFile> files)
    implements TableSnapshot {
  @Override
  public long getVersion() {
    return batchId;
  }

  @Override
  public List<WriteField> getFields() {
    return fields;
  }

  @Override
  public OptionalLong findLastBatchId(String queryId) {
    return OptionalLong.of(batchId);
  }

  @Override
  public List<TableFile> listFiles() {
    return files;
  }

  @Override
  public boolean mayContain(TableFile file, String column, String value) {
    return true;
  }

  @Override
  public long[] readDeletedPositions(TableFile file) {
    return new long[0];
  }
}
