package dev.longshore.format.archive;

import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.Decoder;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.FileInput;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Runs a decoder over each entry of an archive, or over a file that is no archive.
 *
 * @param <T> a batch or a row
 */
abstract class ArchiveDecoder<T> {
  /** Wraps the decoders of a format. */
  record Factory(DecoderFactory entryDecoders, Options options) implements DecoderFactory {
    @Override
    public OutputKind getOutputKind() {
      return entryDecoders.getOutputKind();
    }

    @Override
    public boolean readsContent() {
      return entryDecoders.readsContent();
    }

    @Override
    public boolean canSplit(FileStore store, FileInfo file) throws IOException {
      return !ArchiveFormat.isArchive(file) && entryDecoders.canSplit(store, file);
    }

    @Override
    public DecoderFactory withFilters(List<Filter> filters, boolean countsRescuedRows) {
      return new Factory(entryDecoders.withFilters(filters, countsRescuedRows), options);
    }

    @Override
    public Decoder createDecoder(DecodeListener listener) {
      Decoder decoder = entryDecoders.createDecoder(listener);
      return decoder instanceof Decoder.Columnar columnar
          ? new BatchDecoder(columnar, options)
          : new RowDecoder((Decoder.RowBased) decoder, options);
    }
  }

  private final Decoder decoder;
  private final Options options;
  private @Nullable EntryCursor entries;
  private boolean isEntryOpen;

  /** If corrupt files are skipped, the remaining entries are read before this is thrown. */
  private @Nullable CorruptFileException deferredFailure;

  private ArchiveDecoder(Decoder decoder, Options options) {
    this.decoder = decoder;
    this.options = options;
  }

  public final void open(FileInput input) throws IOException {
    closeArchive();
    if (ArchiveFormat.isArchive(input.file())) {
      entries = new EntryCursor(input, options);
    } else {
      decoder.open(input);
    }
  }

  public final @Nullable String getArchiveEntry() {
    return entries == null ? null : entries.getPath();
  }

  public final void close() throws IOException {
    try {
      decoder.close();
    } finally {
      closeArchive();
    }
  }

  /** The next item of the wrapped decoder. */
  abstract @Nullable T decodeItem() throws IOException;

  final @Nullable T readItem() throws IOException {
    return entries == null ? decodeItem() : readArchiveItem(entries);
  }

  private @Nullable T readArchiveItem(EntryCursor archive) throws IOException {
    FileInput entry = null;
    while (isEntryOpen || (entry = archive.nextFile()) != null) {
      try {
        if (entry != null) {
          decoder.open(entry);
        }
        T item = decodeItem();
        isEntryOpen = item != null;
        if (isEntryOpen) {
          return item;
        }
      } catch (CorruptFileException e) {
        isEntryOpen = false;
        deferredFailure = deferredFailure == null ? archive.describeFailure(e) : deferredFailure;
        if (!ArchiveFormat.skipsCorruptFiles(options)) {
          break;
        }
      }
    }
    if (deferredFailure != null) {
      throw deferredFailure;
    }
    return null;
  }

  private void closeArchive() throws IOException {
    EntryCursor open = entries;
    entries = null;
    isEntryOpen = false;
    deferredFailure = null;
    if (open != null) {
      open.close();
    }
  }

  private static final class BatchDecoder extends ArchiveDecoder<ColumnarBatch>
      implements Decoder.Columnar {
    private final Decoder.Columnar entryDecoder;

    BatchDecoder(Decoder.Columnar entryDecoder, Options options) {
      super(entryDecoder, options);
      this.entryDecoder = entryDecoder;
    }

    @Override
    @Nullable ColumnarBatch decodeItem() throws IOException {
      return entryDecoder.nextBatch();
    }

    @Override
    public @Nullable ColumnarBatch nextBatch() throws IOException {
      return readItem();
    }
  }

  private static final class RowDecoder extends ArchiveDecoder<InternalRow>
      implements Decoder.RowBased {
    private final Decoder.RowBased entryDecoder;

    RowDecoder(Decoder.RowBased entryDecoder, Options options) {
      super(entryDecoder, options);
      this.entryDecoder = entryDecoder;
    }

    @Override
    @Nullable InternalRow decodeItem() throws IOException {
      return entryDecoder.nextRow();
    }

    @Override
    public @Nullable InternalRow nextRow() throws IOException {
      return readItem();
    }
  }
}
