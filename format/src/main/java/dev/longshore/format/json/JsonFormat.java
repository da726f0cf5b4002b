package dev.longshore.format.json;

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

/** JSON files. */
public final class JsonFormat implements Format {
  private final boolean usesFastPath;

  public JsonFormat() {
    this(true);
  }

  /** Without the fast path, Jackson parses every record. Tests hold the two results equal. */
  JsonFormat(boolean usesFastPath) {
    this.usesFastPath = usesFastPath;
  }

  @Override
  public SchemaInferrer createInferrer(SessionSettings settings, Options options) {
    return new JsonSchemaInferrer(
        ValueSettings.of(settings, options),
        CaseSensitivity.of(settings),
        StructTypes.EMPTY,
        Long.MAX_VALUE,
        usesFastPath);
  }

  @Override
  public DecoderFactory createDecoderFactory(SessionSettings settings, ReadSpec spec) {
    return new JsonDecoderFactory(ReadPlan.of(settings, spec), usesFastPath);
  }

  private record JsonDecoderFactory(ReadPlan plan, boolean usesFastPath) implements DecoderFactory {

    @Override
    public boolean canSplit(FileStore store, FileInfo file) throws IOException {
      return new JsonRecordCursor(new JsonSyntax(plan.getOptions(), usesFastPath))
          .canSplit(store, file);
    }

    @Override
    public Decoder createDecoder(DecodeListener listener) {
      return new JsonDecoder(plan, new JsonSyntax(plan.getOptions(), usesFastPath), listener);
    }
  }
}
