package dev.longshore.format.avro;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.shim.AvroInternals;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.typed.ReaderSettings;
import dev.longshore.format.typed.TypedReader;
import org.apache.avro.Schema;
import org.apache.spark.sql.avro.AvroOptions;
import org.jspecify.annotations.Nullable;

/**
 * Spark's Avro options, resolved on the driver.
 *
 * @param readerSchema the user's Avro schema, to which each file's is resolved
 * @param rebaseMode for files that Spark did not write
 */
record AvroSettings(
    @Nullable String readerSchema, boolean isPositional, String rebaseMode, AvroInternals spark)
    implements TypedReader.Factory {
  private static final String SESSION_REBASE_MODE = "spark.sql.avro.datetimeRebaseModeInRead";

  static AvroSettings of(SessionSettings settings, Options options) {
    AvroOptions avro =
        new AvroOptions(
            ScalaCollections.toScalaMap(options.asMap()), settings.toHadoopConfiguration());
    String rebaseMode =
        new ReaderSettings(settings, options, SESSION_REBASE_MODE)
            .findRebaseMode(options, FormatOptions.DATETIME_REBASE_MODE, SESSION_REBASE_MODE);
    return new AvroSettings(
        ScalaCollections.toOptional(avro.schema()).map(Schema::toString).orElse(null),
        avro.positionalFieldMatching(),
        rebaseMode == null ? "EXCEPTION" : rebaseMode,
        AvroInternals.of(avro));
  }

  @Override
  public TypedReader createReader() {
    return new AvroReader(this);
  }
}
