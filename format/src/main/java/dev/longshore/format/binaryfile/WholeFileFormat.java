package dev.longshore.format.binaryfile;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SchemaOptions.EvolutionMode;
import dev.longshore.format.FileInput;
import dev.longshore.format.FixedSchemaInferrer;
import dev.longshore.format.Format;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.binaryfile.WholeFileDecoders.ColumnReader;
import dev.longshore.format.schema.SingleVariantSchema;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** A format with fixed columns and one row for each file. */
abstract class WholeFileFormat implements Format {
  private final String name;
  private final StructType schema;

  WholeFileFormat(String name, StructType schema) {
    this.name = name;
    this.schema = schema;
  }

  @Override
  public final void validateOptions(SessionSettings settings, Options options) {
    SingleVariantSchema.checkOptionUnset(options);
    if (options.find(SchemaOptions.SCHEMA_EVOLUTION_MODE).orElse(EvolutionMode.NONE)
        != EvolutionMode.NONE) {
      throw new CloudFilesException(
          ErrorCode.CF_UNSUPPORTED_SCHEMA_EVOLUTION_MODE,
          "The columns of %s never change. Remove %s, or set it to none."
              .formatted(name, SchemaOptions.SCHEMA_EVOLUTION_MODE));
    }
  }

  @Override
  public final Optional<StructType> getFixedSchema() {
    return Optional.of(schema);
  }

  @Override
  public final SchemaInferrer createInferrer(SessionSettings settings, Options options) {
    return new FixedSchemaInferrer(schema);
  }

  /** Returns the readers of the spec's output, given {@code readers} in the schema's order. */
  final List<ColumnReader> selectReaders(ReadSpec spec, List<ColumnReader> readers) {
    Stream.of(spec.dataSchema().fields()).forEach(this::getColumnIndex);
    return Stream.of(spec.output().fields())
        .map(field -> readers.get(getColumnIndex(field)))
        .toList();
  }

  private int getColumnIndex(StructField field) {
    for (int index = 0; index < schema.fields().length; index++) {
      StructField known = schema.fields()[index];
      if (known.name().equalsIgnoreCase(field.name())
          && known.dataType().equals(field.dataType())) {
        return index;
      }
    }
    throw new CloudFilesException(
        ErrorCode.CF_INVALID_SCHEMA,
        "%s has no column %s. Remove it; the columns are %s."
            .formatted(name, field.toDDL(), schema.toDDL()));
  }

  static UTF8String getPath(FileInput input) {
    return UTF8String.fromString(input.location().toString());
  }

  static long getModificationMicros(FileInput input) {
    return TimeUnit.MILLISECONDS.toMicros(input.file().modificationTime());
  }
}
