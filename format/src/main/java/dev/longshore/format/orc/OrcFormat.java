package dev.longshore.format.orc;

import dev.longshore.core.options.Options;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.typed.ReaderSettings;
import dev.longshore.format.typed.TypedFormat;
import dev.longshore.format.typed.TypedReader;

/** {@code cloudFiles.format = orc}. */
public final class OrcFormat extends TypedFormat {
  public OrcFormat() {
    super(DecoderFactory.OutputKind.VECTORS);
  }

  @Override
  protected TypedReader.Factory createReaderFactory(SessionSettings settings, Options options) {
    ReaderSettings readerSettings =
        new ReaderSettings(
            settings, options, "orc.", "spark.sql.orc.", "hadoop.security.key.provider.");
    return () -> new OrcReader(readerSettings);
  }
}
