package dev.longshore.format.avro;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.Options;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.shim.AvroInternals;
import dev.longshore.format.shim.SparkVersion;
import dev.longshore.format.typed.TypedFormat;
import dev.longshore.format.typed.TypedReader;

/** {@code cloudFiles.format = avro}. It names no class that Spark 3.5 has only with spark-avro. */
public final class AvroFormat extends TypedFormat {
  public AvroFormat() {
    super(DecoderFactory.OutputKind.ROWS);
  }

  @Override
  public void validateOptions(SessionSettings settings, Options options) {
    super.validateOptions(settings, options);
    if (!AvroInternals.isAvailable()) {
      throw new CloudFilesException(
          ErrorCode.CF_FAILED_TO_FIND_PROVIDER,
          "Spark %s reads Avro only with its spark-avro package. Add that beside Longshore's jar."
              .formatted(SparkVersion.CURRENT));
    }
  }

  @Override
  protected TypedReader.Factory createReaderFactory(SessionSettings settings, Options options) {
    return AvroSettings.of(settings, options);
  }
}
