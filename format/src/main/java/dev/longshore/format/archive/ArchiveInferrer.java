package dev.longshore.format.archive;

import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.FileInput;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.schema.StructTypes;
import java.io.IOException;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/** Samples an archive as the merged samples of its entries. */
record ArchiveInferrer(SchemaInferrer entryInferrer, Options options) implements SchemaInferrer {
  @Override
  public StructType sampleFile(FileInput file) throws IOException {
    if (!ArchiveFormat.isArchive(file.file())) {
      return entryInferrer.sampleFile(file);
    }
    StructType merged = StructTypes.EMPTY;
    try (EntryCursor entries = new EntryCursor(file, options)) {
      for (FileInput entry; (entry = entries.nextFile()) != null; ) {
        try {
          merged = mergeSamples(merged, entryInferrer.sampleFile(entry));
        } catch (CorruptFileException e) {
          throwUnlessSkipped(entries.describeFailure(e));
        }
      }
    } catch (CorruptFileException e) {
      throwUnlessSkipped(e);
    }
    return merged;
  }

  @Override
  public StructType mergeSamples(StructType earlier, StructType later) {
    return entryInferrer.mergeSamples(earlier, later);
  }

  @Override
  public StructType finishSchema(StructType merged) {
    return entryInferrer.finishSchema(merged);
  }

  @Override
  public boolean readsContent() {
    return entryInferrer.readsContent();
  }

  @Override
  public boolean canSplit(FileStore store, FileInfo file) throws IOException {
    return !ArchiveFormat.isArchive(file) && entryInferrer.canSplit(store, file);
  }

  @Override
  public SchemaInferrer withKnownSchema(StructType known) {
    return new ArchiveInferrer(entryInferrer.withKnownSchema(known), options);
  }

  @Override
  public Optional<SchemaInferrer> limitRecords(long recordCount) {
    return entryInferrer
        .limitRecords(recordCount)
        .map(limited -> new ArchiveInferrer(limited, options));
  }

  /** The intact entries of a skipped archive are read, so the schema must have their columns. */
  private void throwUnlessSkipped(CorruptFileException failure) throws CorruptFileException {
    if (!ArchiveFormat.skipsCorruptFiles(options)) {
      throw failure;
    }
  }
}
