package dev.longshore.format.excel;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.ExcelOptions;
import dev.longshore.core.options.FormatOptions;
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
import dev.longshore.format.schema.SingleVariantSchema;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.value.ValueSettings;

/** {@code cloudFiles.format = excel}. */
public final class ExcelFormat implements Format {
  private ExcelFormat() {}

  /** The format for the option {@code operation}. */
  public static Format of(Options options) {
    return options.get(ExcelOptions.OPERATION) == ExcelOptions.Operation.LIST_SHEETS
        ? new SheetListFormat()
        : new ExcelFormat();
  }

  @Override
  public void validateOptions(SessionSettings settings, Options options) {
    SingleVariantSchema.checkOptionUnset(options);
    options.find(ExcelOptions.DATA_ADDRESS).ifPresent(DataAddress::parse);
    CellFormatter.checkPatterns(options);
    boolean hasHeader = options.get(ExcelOptions.HEADER_ROWS) == 1;
    if (options.find(FormatOptions.HEADER).orElse(hasHeader) != hasHeader) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_OPTION_VALUE,
          "%s is an option of CSV. For Excel, set %s to 1 or 0."
              .formatted(FormatOptions.HEADER, ExcelOptions.HEADER_ROWS));
    }
  }

  @Override
  public SchemaInferrer createInferrer(SessionSettings settings, Options options) {
    // These options would give a type to text, which in a workbook is text on purpose.
    Options textPreserving =
        options
            .with(FormatOptions.PREFERS_DECIMAL.getKey(), "false")
            .with(FormatOptions.INFER_TIMESTAMP.getKey(), "false");
    return new ExcelSchemaInferrer(
        ValueSettings.of(settings, textPreserving),
        CaseSensitivity.of(settings),
        StructTypes.EMPTY,
        Long.MAX_VALUE);
  }

  @Override
  public DecoderFactory createDecoderFactory(SessionSettings settings, ReadSpec spec) {
    return new ExcelDecoderFactory(ReadPlan.of(settings, spec));
  }

  private record ExcelDecoderFactory(ReadPlan plan) implements DecoderFactory {
    @Override
    public boolean canSplit(FileStore store, FileInfo file) {
      return false;
    }

    @Override
    public Decoder createDecoder(DecodeListener listener) {
      return new ExcelDecoder(plan, listener);
    }
  }
}
