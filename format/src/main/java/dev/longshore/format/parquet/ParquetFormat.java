package dev.longshore.format.parquet;

import dev.longshore.core.options.Options;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.typed.ReaderSettings;
import dev.longshore.format.typed.TypedFormat;
import dev.longshore.format.typed.TypedReader;

/** {@code cloudFiles.format = parquet}. */
public final class ParquetFormat extends TypedFormat {
  public ParquetFormat() {
    super(DecoderFactory.OutputKind.VECTORS);
  }

  @Override
  protected TypedReader.Factory createReaderFactory(SessionSettings settings, Options options) {
    ReaderSettings readerSettings =
        new ReaderSettings(
            settings, options, "parquet.", "spark.sql.parquet.", "spark.sql.legacy.parquet.");
    RebaseModeResolver rebaseModes = RebaseModeResolver.of(settings, options, readerSettings);
    return () -> new ParquetReader(readerSettings, rebaseModes);
  }
}
