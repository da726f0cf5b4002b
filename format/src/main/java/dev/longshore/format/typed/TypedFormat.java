package dev.longshore.format.typed;

import dev.longshore.core.options.Options;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.Format;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.schema.SchemaMerger;
import dev.longshore.format.schema.SingleVariantSchema;
import java.util.List;

/** A format whose files store their schema. A subclass supplies only the file reader. */
public abstract class TypedFormat implements Format {
  private final DecoderFactory.OutputKind outputKind;

  /** {@code outputKind} is what the readers return: rows or vectors. */
  protected TypedFormat(DecoderFactory.OutputKind outputKind) {
    this.outputKind = outputKind;
  }

  protected abstract TypedReader.Factory createReaderFactory(
      SessionSettings settings, Options options);

  @Override
  public void validateOptions(SessionSettings settings, Options options) {
    SingleVariantSchema.checkOptionUnset(options);
  }

  @Override
  public final SchemaInferrer createInferrer(SessionSettings settings, Options options) {
    return new TypedSchemaInferrer(settings, options, createReaderFactory(settings, options));
  }

  @Override
  public final DecoderFactory createDecoderFactory(SessionSettings settings, ReadSpec spec) {
    return new TypedDecoderFactory(
        createReaderFactory(settings, spec.options()),
        outputKind,
        ReadPlan.of(settings, spec),
        SchemaMerger.of(settings, spec),
        List.of(),
        /* countsRescuedRows= */ true);
  }
}
