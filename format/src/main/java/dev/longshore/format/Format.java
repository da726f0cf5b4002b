package dev.longshore.format;

import dev.longshore.core.options.Options;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/**
 * One value of {@code cloudFiles.format}. Its methods run on the driver and return serializable
 * results.
 */
public interface Format {
  /** Rejects options that this format does not support, before anything is listed or stored. */
  default void validateOptions(SessionSettings settings, Options options) {}

  /** The schema of a format with fixed columns, which has no inference, evolution or rescue. */
  default Optional<StructType> getFixedSchema() {
    return Optional.empty();
  }

  /** Creates the schema inferrer for {@code options}. */
  SchemaInferrer createInferrer(SessionSettings settings, Options options);

  /** Creates the factory of decoders for {@code spec}. */
  DecoderFactory createDecoderFactory(SessionSettings settings, ReadSpec spec);
}
