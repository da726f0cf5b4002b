package dev.longshore.format.csv;

import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.Decoder;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.Format;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.schema.CaseSensitivity;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.value.ValueSettings;
import java.io.IOException;

/** {@code cloudFiles.format = csv}, with any delimiter. */
public final class CsvFormat implements Format {
  public CsvFormat() {}

  @Override
  public SchemaInferrer createInferrer(SessionSettings settings, Options options) {
    CsvDialect dialect = CsvDialect.of(options, CsvDialect.UNKNOWN_WIDTH);
    return new CsvSchemaInferrer(
        dialect,
        ValueSettings.of(settings, options),
        CaseSensitivity.of(settings),
        StructTypes.EMPTY,
        Long.MAX_VALUE);
  }

  @Override
  public DecoderFactory createDecoderFactory(SessionSettings settings, ReadSpec spec) {
    ReadPlan plan = ReadPlan.of(settings, spec);
    boolean isDeclared = spec.isDeclared() && plan.findSingleVariantColumn().isEmpty();
    int width = isDeclared ? plan.getValueSchema().size() : CsvDialect.UNKNOWN_WIDTH;
    return new CsvDecoderFactory(plan, CsvDialect.of(spec.options(), width));
  }

  private record CsvDecoderFactory(ReadPlan plan, CsvDialect dialect) implements DecoderFactory {

    @Override
    public boolean canSplit(FileStore store, FileInfo file) throws IOException {
      return new CsvRecordCursor(dialect, name -> true).canSplit(store, file);
    }

    @Override
    public Decoder createDecoder(DecodeListener listener) {
      return new CsvDecoder(plan, dialect, listener);
    }
  }
}
